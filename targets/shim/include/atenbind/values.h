/// @file
/// The types that the typed functions take, and shorthands for writing them in C.
#ifndef ATENBIND_VALUES_H
#define ATENBIND_VALUES_H

#include "abi.h"

#include <stddef.h>
#include <string.h>

/// A number: a bool, int, unsigned, float or complex value. Its kind decides the dtype of results.
typedef atb_value atb_scalar;

/// Makes a value from its three words.
static inline atb_value atb_make_value(int64_t tag, int64_t integer, int64_t count) {
  atb_value value;
  value.tag = tag;
  value.integer = integer;
  value.count = count;
  return value;
}

/// Makes a value of a bool.
static inline atb_value atb_bool_value(bool flag) {
  return atb_make_value(ATB_BOOL, flag, 0);
}

/// Makes a value of an integer, or of a member of an enum.
static inline atb_value atb_int_value(int64_t number) {
  return atb_make_value(ATB_INT, number, 0);
}

/// Makes a value of an integer that may be above INT64_MAX.
static inline atb_value atb_unsigned_value(uint64_t number) {
  return atb_make_value(ATB_UNSIGNED, (int64_t)number, 0);
}

/// Makes a value of a floating-point number.
static inline atb_value atb_float_value(double number) {
  atb_value value = atb_make_value(ATB_FLOAT, 0, 0);
  value.real = number;
  return value;
}

/// Makes a value of a complex number.
static inline atb_value atb_complex_value(double real, double imaginary) {
  atb_value value = atb_float_value(real);
  value.tag = ATB_COMPLEX;
  value.imaginary = imaginary;
  return value;
}

/// Makes the value None.
static inline atb_value atb_none_value(void) {
  return atb_make_value(ATB_NONE, 0, 0);
}

/// Makes a value of a tensor or another object.
static inline atb_value atb_handle_value(atb_handle handle) {
  return atb_make_value(ATB_HANDLE, (int64_t)handle, 0);
}

/// Makes a value of ATB_LIST, ATB_TUPLE or another tag that has data, which it does not copy.
static inline atb_value atb_data_value(int64_t tag, const void *data, int64_t count) {
  atb_value value = atb_make_value(tag, 0, count);
  value.data = data;
  return value;
}

/// Makes a value of a UTF-8 string, which it does not copy, or None for NULL.
static inline atb_value atb_string_value(const char *text) {
  return text ? atb_data_value(ATB_STRING, text, (int64_t)strlen(text)) : atb_none_value();
}

/// Where a tensor's data is: the CPU, or one of the accelerators.
typedef struct {
  int32_t type;  ///< An atb_device_type.
  int32_t index; ///< Which one of that type, or -1 for the current one.
} atb_device;

/// A piece of the caller's memory.
typedef struct {
  void *data;   ///< Its start.
  int64_t size; ///< Its length in bytes.
} atb_bytes;

/// Something of the caller's that the shim keeps for as long as libtorch needs it.
typedef struct {
  void *data; ///< What is lent.
  /// If not NULL, it gets `data` afterwards, at the end of a later typed call, on any thread.
  void (*release)(void *data);
} atb_loan;

/// The `state` of an optional value is this, ATB_NONE or zero. Zero takes the argument's default,
/// or is None if there is no default.
enum {
  ATB_GIVEN = 2 ///< The `value` holds the argument.
};

/// Initializes an optional value: `.dim = ATB_SOME(1)`.
#define ATB_SOME(...)                                                                              \
  { ATB_GIVEN, __VA_ARGS__ }
/// Initializes an optional value as None: `.dtype = ATB_NO_VALUE`.
#define ATB_NO_VALUE                                                                               \
  { .state = ATB_NONE }
/// Initializes a list: `.stride = ATB_SOME(ATB_ITEMS(int64_t, 2, 2))`.
#define ATB_ITEMS(type, ...)                                                                       \
  { (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type) }

/// Makes a list of integers, as an argument: `atb_zeros(&t, ATB_INT_LIST(2, 3), NULL)`.
#define ATB_INT_LIST(...) ((atb_int_list)ATB_ITEMS(int64_t, __VA_ARGS__))
/// Makes a list of tensors, as an argument: `atb_cat(&t, ATB_TENSOR_LIST(a, b), NULL)`.
#define ATB_TENSOR_LIST(...) ((atb_tensor_list)ATB_ITEMS(atb_handle, __VA_ARGS__))

/// Opens a scope for the calling thread's typed calls, until atb_scope_end().
static inline atb_scope atb_scope_begin(void) {
  atb_scope scope = atb_scope_open(atb_thread_scope());
  atb_set_thread_scope(scope);
  return scope;
}

/// Releases the scope's handles, and makes its parent the thread's scope.
static inline void atb_scope_end(atb_scope scope) {
  atb_set_thread_scope(atb_scope_close(scope));
}

#endif
