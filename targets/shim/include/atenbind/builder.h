/// @file
/// Calls for a host that would rather not lay out structures. A builder takes the arguments one at
/// a time, and does all that atb_call()'s flags ask of a host. It uses the calling thread's scope
/// and modes, so it suits a language whose tasks stay on one thread.
#ifndef ATENBIND_BUILDER_H
#define ATENBIND_BUILDER_H

#include <atenbind/abi.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One call. If memory runs out, each function here does nothing, and atb_builder_call() fails.
typedef struct atb_builder atb_builder;

/// Starts a call of the function with this id.
ATB_API atb_builder *atb_builder_new(uint64_t function);

/// Frees the builder, with the strings and lists of its results. Their handles stay live.
ATB_API void atb_builder_free(atb_builder *builder);

/// Adds a value whose fields are integers, such as a handle. After ATB_LIST, ATB_TUPLE or ATB_DICT,
/// the next `count` values are its items.
ATB_API void atb_builder_put(atb_builder *builder, int64_t tag, int64_t integer, int64_t count);

/// Adds an ATB_FLOAT or an ATB_COMPLEX.
ATB_API void atb_builder_put_real(atb_builder *builder, int64_t tag, double real, double imaginary);

/// Adds an ATB_STRING, which is copied, or ATB_BYTES, which must last until the call returns.
ATB_API void atb_builder_put_data(atb_builder *builder, int64_t tag, const void *data,
                                  int64_t size);

/// Adds a callback, or with no `function` the owner of a buffer. The function runs in the scope and
/// modes that the shim gives it. It calls its type's `receive` and `reply`, and returns NULL, or an
/// error that the outer call then returns. `release` gets `data` once the shim has done with it.
ATB_API void atb_builder_put_loan(atb_builder *builder, atb_error *(*function)(void *data),
                                  void *data, void (*release)(void *data));

/// Makes the call. It collects when that is due, and repeats a call that ran out of memory.
ATB_API atb_error *atb_builder_call(atb_builder *builder);

/// Moves to the next result, or to the first item of a list, a tuple or a dict, and returns its
/// tag. After the last it returns ATB_OMITTED.
ATB_API int64_t atb_builder_next(atb_builder *builder);

/// The `integer`, `handle` or `data` of the value that atb_builder_next() moved to.
ATB_API int64_t atb_builder_integer(const atb_builder *builder);
/// Its `count`.
ATB_API int64_t atb_builder_count(const atb_builder *builder);
/// Its `real`, or its `imaginary`.
ATB_API double atb_builder_real(const atb_builder *builder, bool is_imaginary);

#ifdef __cplusplus
}
#endif

#endif
