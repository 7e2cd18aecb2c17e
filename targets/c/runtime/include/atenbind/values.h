// The types that the typed functions take, and shorthands for writing them in C.
#ifndef ATENBIND_VALUES_H
#define ATENBIND_VALUES_H

#include "abi.h"

#include <stddef.h>
#include <string.h>

// A Scalar is one of the first five values below. The kind that it has decides result types.
typedef atb_value atb_scalar;

static inline atb_value atb_make_value(int64_t tag, int64_t integer, int64_t count) {
  atb_value value;
  value.tag = tag;
  value.integer = integer;
  value.count = count;
  return value;
}

static inline atb_value atb_bool_value(bool flag) {
  return atb_make_value(ATB_BOOL, flag, 0);
}

static inline atb_value atb_int_value(int64_t number) {
  return atb_make_value(ATB_INT, number, 0);
}

static inline atb_value atb_unsigned_value(uint64_t number) {
  return atb_make_value(ATB_UNSIGNED, (int64_t)number, 0);
}

static inline atb_value atb_float_value(double number) {
  atb_value value = atb_make_value(ATB_FLOAT, 0, 0);
  value.real = number;
  return value;
}

static inline atb_value atb_complex_value(double real, double imaginary) {
  atb_value value = atb_float_value(real);
  value.tag = ATB_COMPLEX;
  value.imaginary = imaginary;
  return value;
}

static inline atb_value atb_none_value(void) {
  return atb_make_value(ATB_NONE, 0, 0);
}

static inline atb_value atb_handle_value(atb_handle handle) {
  return atb_make_value(ATB_HANDLE, (int64_t)handle, 0);
}

// `tag` is ATB_LIST, ATB_TUPLE or another tag that has data and a count.
static inline atb_value atb_data_value(int64_t tag, const void *data, int64_t count) {
  atb_value value = atb_make_value(tag, 0, count);
  value.data = data;
  return value;
}

static inline atb_value atb_string_value(const char *text) {
  return text ? atb_data_value(ATB_STRING, text, (int64_t)strlen(text)) : atb_none_value();
}

typedef struct {
  int32_t type;  // an atb_device_type
  int32_t index; // -1 for the current one
} atb_device;

typedef struct {
  void *data;
  int64_t size;
} atb_bytes;

// Something of the caller's that the shim keeps for as long as libtorch needs it. Then `release`,
// if it is not NULL, gets `data`. That happens at the end of a later typed call, on any thread.
typedef struct {
  void *data;
  void (*release)(void *data);
} atb_loan;

// An atb_optional_* has a `state` and a `value`. A zeroed one takes the argument's default, or is
// None if there is no default.
enum { ATB_GIVEN = 2 };

// In an initializer: `.dim = ATB_SOME(1)`, `.dtype = ATB_NO_VALUE`, `.stride =
// ATB_SOME(ATB_ITEMS(int64_t, 2, 2))`.
#define ATB_SOME(...)                                                                              \
  { ATB_GIVEN, __VA_ARGS__ }
#define ATB_NO_VALUE                                                                               \
  { .state = ATB_NONE }
#define ATB_ITEMS(type, ...)                                                                       \
  { (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type) }

// As an argument: `atb_zeros(&t, ATB_INT_LIST(2, 3), NULL)`.
#define ATB_INT_LIST(...) ((atb_int_list)ATB_ITEMS(int64_t, __VA_ARGS__))
#define ATB_TENSOR_LIST(...) ((atb_tensor_list)ATB_ITEMS(atb_handle, __VA_ARGS__))

// Opens a scope for the calling thread's typed calls, until atb_scope_end.
static inline atb_scope atb_scope_begin(void) {
  atb_scope scope = atb_scope_open(atb_thread_scope());
  atb_set_thread_scope(scope);
  return scope;
}

static inline void atb_scope_end(atb_scope scope) {
  atb_set_thread_scope(atb_scope_close(scope));
}

#endif
