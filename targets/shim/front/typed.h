// What the generated typed functions are made of: they pack their arguments, and call atb_invoke.
#ifndef ATENBIND_TYPED_H
#define ATENBIND_TYPED_H

#include "bridge.h"
#include "lending.h"

#include <atenbind/values.h>

// Macros, because a few thousand functions compile several times faster without inlining.
#define INTEGER(kind, number)                                                                      \
  { .tag = (kind), .integer = (int64_t)(number) }
#define REAL(kind, number)                                                                         \
  { .tag = (kind), .real = (number) }
#define DATA(kind, pointer, length)                                                                \
  { .tag = (kind), .data = (pointer), .count = (length) }
#define DEVICE(kind, device)                                                                       \
  { .tag = (kind), .integer = (device).type, .count = (device).index }
#define STRING(kind, text) DATA(kind, text, (text) ? (int64_t)strlen(text) : -1)

// The tag of an atb_optional_*, and of a handle that has a default.
#define IF_GIVEN(optional, kind) ((optional).state == ATB_GIVEN ? (kind) : (optional).state)
#define IF_NONZERO(handle) ((handle) ? ATB_HANDLE : ATB_OMITTED)

// `outputs` has a letter for the type of each result, and `places` where the caller wants it:
//   v a value   h a handle   b bool   i int64_t   e an enum   f double   d a device   s a string
// A capital is a list of those, and a ? in front makes an atb_optional_*. A NULL place drops the
// result.
atb_error *atb_invoke(uint64_t id, const atb_value *arguments, const char *outputs,
                      void *const *places);

// Frees a list of strings that a callback was given.
void atb_free_strings(const char *const *items, int64_t count);

// The same for "h", which is by far the commonest.
atb_error *atb_invoke_for_handle(uint64_t id, const atb_value *arguments, atb_handle *place);

#endif
