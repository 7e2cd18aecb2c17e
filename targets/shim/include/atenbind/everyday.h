/// @file
/// Shorthands for everyday programs and tests, in C11. This header includes atenbind.h.
///
/// ATB_CHECK, and each macro that gives a function's result, ends the program after an error. A
/// library that must report errors calls the functions themselves.
#ifndef ATENBIND_EVERYDAY_H
#define ATENBIND_EVERYDAY_H

#include "../atenbind.h"

#include <stdio.h>
#include <stdlib.h>

/// Prints an error with its place in the source, and exits with status 1. It does nothing for NULL.
static inline void atb_exit_on_error(atb_error *error, const char *file, int line) {
  if (!error)
    return;
  fprintf(stderr, "%s:%d: %s: %s\n", file, line, error->function, error->message);
  atb_error_free(error);
  exit(1);
}

/// Makes a call, and exits with its file, line and message if it fails.
#define ATB_CHECK(...) atb_exit_on_error((__VA_ARGS__), __FILE__, __LINE__)

/// Writes a tensor to standard output in PyTorch's layout, with a newline.
static inline atb_error *atb_print_tensor(atb_tensor tensor) {
  const char *text;
  atb_error *error = atb_to_text(&text, tensor, NULL);
  if (!error)
    puts(text);
  atb_memory_free(text);
  return error;
}

/// Turns gradients off on the calling thread, and returns the modes for atb_no_grad_end().
static inline atb_modes atb_no_grad_begin(void) {
  atb_modes before = atb_thread_modes();
  atb_set_thread_modes(atb_modes_with_grad(before, false));
  return before;
}

/// Brings back the modes that atb_no_grad_begin() returned.
static inline void atb_no_grad_end(atb_modes before) {
  atb_set_thread_modes(before);
}

/// Makes a list of floats, as an argument.
#define ATB_FLOAT_LIST(...) ((atb_float_list)ATB_ITEMS(double, __VA_ARGS__))
/// Makes a list of modules, as for atb_nn_sequential().
#define ATB_MODULE_LIST(...) ((atb_module_list)ATB_ITEMS(atb_module, __VA_ARGS__))
/// Makes a list of values, such as the indices of atb_index_set().
#define ATB_ANY_LIST(...) ((atb_any_list)ATB_ITEMS(atb_value, __VA_ARGS__))
/// Makes an optional list of integers, such as the dimensions of atb_sum_dim().
#define ATB_DIMS(...) ((atb_optional_int_list)ATB_SOME(ATB_ITEMS(int64_t, __VA_ARGS__)))

/// @cond
#define ATB_SLICE_OF_(start, stop, step)                                                           \
  atb_data_value(ATB_TUPLE, (const atb_value[]){start, stop, step}, 3)
/// @endcond

/// Is the index `:`.
#define ATB_WHOLE ATB_SLICE_OF_(atb_none_value(), atb_none_value(), atb_none_value())
/// Is the index `start:`.
#define ATB_FROM(start) ATB_SLICE_OF_(atb_int_value(start), atb_none_value(), atb_none_value())
/// Is the index `:stop`.
#define ATB_UNTIL(stop) ATB_SLICE_OF_(atb_none_value(), atb_int_value(stop), atb_none_value())
/// Is the index `start:stop:step`.
#define ATB_SLICE(start, stop, step)                                                               \
  ATB_SLICE_OF_(atb_int_value(start), atb_int_value(stop), atb_int_value(step))
/// Is the index `...`.
#define ATB_ELLIPSIS atb_string_value("...")

// clang-format off
/// Is the dtype of a C type: `bool`, `uint8_t`, `int8_t` to `int64_t`, `float` or `double`.
#define ATB_DTYPE_OF(type)                                                                         \
  _Generic((type)0,                                                                                \
    bool: ATB_DTYPE_BOOL, uint8_t: ATB_DTYPE_UINT8, int8_t: ATB_DTYPE_INT8,                        \
    int16_t: ATB_DTYPE_INT16, int32_t: ATB_DTYPE_INT32, int64_t: ATB_DTYPE_INT64,                  \
    float: ATB_DTYPE_FLOAT32, double: ATB_DTYPE_FLOAT64)
// clang-format on

/// @cond
static inline atb_error *atb_fill_array(atb_tensor tensor, atb_scalar_type dtype, atb_bytes array,
                                        int64_t room) {
  int64_t count;
  atb_error *error = atb_host_length(&count, tensor, dtype);
  memset(array.data, 0, (size_t)array.size); // static analysers do not see the copy fill it
  if (error || count == room)
    return error ? error : atb_copy_to_host(tensor, dtype, array);
  char message[96];
  snprintf(message, sizeof message, "the tensor has %lld elements, not %lld", (long long)count,
           (long long)room);
  return atb_raise_error(ATB_KIND_VALUE, message);
}
/// @endcond

/// Copies a tensor into the array that `pointer` points to, as in `ATB_READ(float, &rows, x)` for
/// `float rows[2][3]`. It exits unless the tensor has that type and as many elements.
#define ATB_READ(type, pointer, ...)                                                               \
  ATB_CHECK(atb_fill_array((__VA_ARGS__), ATB_DTYPE_OF(type),                                      \
                           (atb_bytes){(pointer), sizeof *(pointer)},                              \
                           sizeof *(pointer) / (sizeof(type))))

// The rest needs statement expressions, which GCC and Clang have.
#if defined(__GNUC__) || defined(__clang__)

/// @cond
// Calls nest, so each result's variable has a name of its own.
#define ATB_GET_AS_(name, type, function, ...)                                                     \
  __extension__({                                                                                  \
    type name;                                                                                     \
    ATB_CHECK(function(&name, __VA_ARGS__));                                                       \
    name;                                                                                          \
  })
#define ATB_PASTE_(left, right) left##right
#define ATB_UNIQUE_(number) ATB_PASTE_(ATB_RESULT_, number)
#define ATB_READ_ONE_(place, type, ...)                                                            \
  atb_fill_array((__VA_ARGS__), ATB_DTYPE_OF(type), (atb_bytes){(place), sizeof(type)}, 1)
/// @endcond

/// Gives the one result of a function that has arguments: `ATB_GET(int64_t, atb_size, x, 0)`.
#define ATB_GET(type, function, ...)                                                               \
  ATB_GET_AS_(ATB_UNIQUE_(__COUNTER__), type, function, __VA_ARGS__)

/// Gives the tensor, module or other handle that a function makes: `ATB_NEW(atb_matmul, a, b)`.
#define ATB_NEW(function, ...) ATB_GET(atb_handle, function, __VA_ARGS__)

/// Gives a tensor from a type, a shape and its elements: `ATB_TENSOR(float, (2, 2), 1, 2, 3, 4)`.
#define ATB_TENSOR(type, shape, ...)                                                               \
  ATB_NEW(atb_from_host, (atb_bytes){(type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})},        \
          ATB_DTYPE_OF(type), ATB_INT_LIST shape)

/// Gives Python's `tensor[indices]`: `ATB_AT(x, ATB_WHOLE, atb_int_value(-1))` is `x[:, -1]`.
#define ATB_AT(tensor, ...) ATB_NEW(atb_index_get, tensor, ATB_ANY_LIST(__VA_ARGS__))

/// Gives the one element of a tensor of that type: `ATB_ITEM(float, loss)`.
#define ATB_ITEM(type, ...) ATB_GET(type, ATB_READ_ONE_, type, __VA_ARGS__)

#endif
#endif
