/// @file
/// The core of the C ABI: values, handles, errors, scopes and modes, and the one entry point that
/// every function goes through. C programs include `<atenbind.h>`, which adds the typed functions.
///
/// Every function here may be called from any thread, and none lets an exception out.
#ifndef ATENBIND_ABI_H
#define ATENBIND_ABI_H

#include <stdbool.h>
#include <stdint.h>

#if defined(ATB_API) // the includer has chosen
#elif defined(_WIN32) && defined(ATB_BUILDING)
#define ATB_API __declspec(dllexport)
#elif defined(_WIN32)
#define ATB_API __declspec(dllimport)
#else
/// Marks a function that the shim exports.
#define ATB_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/// Goes up when this file changes in a way that old callers cannot follow.
#define ATB_ABI_VERSION 1

// Handles ----------------------------------------------------------------------------------------

/// Names a tensor or another object. A released handle is never valid again, so using one is an
/// error and not a crash. Zero is no object: it stands for None, and for an absent result.
typedef uint64_t atb_handle;

/// Releases a handle; a call that is still using it finishes first. Returns false, and does
/// nothing, if it was not live.
ATB_API bool atb_free(atb_handle handle);

/// Releases each of the handles that is live.
ATB_API void atb_free_many(const atb_handle *handles, int64_t count);

/// For a host that has a cheap way to call C for a moment. Returns false, and does nothing, if
/// releasing the handle could take long: the caller then uses atb_free.
ATB_API bool atb_free_if_quick(atb_handle handle);

/// For a finalizer that holds up the host. A release that could take long is left to the next call.
ATB_API void atb_free_later(atb_handle handle);

// Errors -----------------------------------------------------------------------------------------

/// What went wrong. A function that can fail returns NULL or an error, which the caller frees.
typedef struct atb_error {
  int64_t kind;          ///< an atb_error_kind
  const char *function;  ///< the operator's name, such as "add.Tensor"; never NULL
  const char *message;   ///< what went wrong, for a person to read
  int64_t has_backtrace; ///< if not, a binding can free the error as soon as it has read it
  void *internal;        ///< the shim's own
} atb_error;

/// The C++ backtrace, or "". It lives as long as the error. The first call is slow.
ATB_API const char *atb_error_backtrace(const atb_error *error);
/// Frees an error. It does nothing for NULL.
ATB_API void atb_error_free(atb_error *error);

// Values -----------------------------------------------------------------------------------------

/// The tags of an atb_value, each with the fields that it uses.
enum {
  ATB_OMITTED,  ///< the argument takes its default
  ATB_NONE,     ///< None, which has no field
  ATB_BOOL,     ///< integer
  ATB_INT,      ///< integer; also a member of an enum
  ATB_FLOAT,    ///< real
  ATB_COMPLEX,  ///< real, imaginary
  ATB_HANDLE,   ///< handle
  ATB_DEVICE,   ///< integer is its type, and count its index or -1
  ATB_STRING,   ///< data is count bytes of UTF-8; a result has a NUL after them
  ATB_BYTES,    ///< data is count bytes
  ATB_LIST,     ///< data is count values
  ATB_TUPLE,    ///< the same
  ATB_DICT,     ///< data is count values: a key, its value, the next key, and so on
  ATB_BOOLS,    ///< only in an argument: a list packed as bool
  ATB_INTS,     ///< only in an argument: a list packed as int64_t
  ATB_FLOATS,   ///< only in an argument: a list packed as double
  ATB_HANDLES,  ///< only in an argument: a list packed as atb_handle
  ATB_STRINGS,  ///< only in an argument: a list packed as const char *, each ending with a NUL
  ATB_UNSIGNED, ///< integer holds the bits of a uint64_t; a result is so only above INT64_MAX
  ATB_OBJECT,   ///< handle, in an untyped result where it is no tensor; count is one of the below
  ATB_LOAN      ///< only a whole argument: integer is a token, and count its trampoline's address
};

/// What the handle of an ATB_OBJECT names.
enum {
  ATB_OBJECT_SCRIPT,    ///< an atb_script_object
  ATB_OBJECT_GENERATOR, ///< an atb_generator
  ATB_OBJECT_STORAGE,   ///< an atb_storage
  ATB_OBJECT_STREAM     ///< an atb_stream
};

/// A scope owns the handles that are made in it, and releases them when it closes. Zero is no
/// scope, and a closed scope counts as none. Several threads may use one scope.
typedef uint64_t atb_scope;

/// Grad mode, inference mode and autocast, as one value. Zero is libtorch's default. The shim
/// applies them for the length of each call, so they never stay on a thread.
typedef uint64_t atb_modes;

/// Runs the callback that a token names.
///
/// A host lends a callback, a buffer or an error as a token of its choice, which is not zero. Each
/// token that is passed to a call comes back exactly once, unless the call is declined. libtorch
/// lets go of things on any thread, so they come back through a queue, and never by a call.
///
/// The trampoline may run on any thread. It makes its scope and modes current, and on that thread
/// calls its callback type's `receive` function, the callback, and then `reply` or callback_fail.
typedef void (*atb_trampoline)(uint64_t token, atb_scope scope, atb_modes modes);

/// An argument or a result of any type, in three 64-bit words on every platform.
typedef struct atb_value {
  int64_t tag; ///< says which of the other fields hold the value
  union {
    int64_t integer;   ///< a bool, an integer or a device's type
    double real;       ///< a float, or the real part of a complex number
    atb_handle handle; ///< a tensor or another object
    const void *data;  ///< the start of a string or a list
  };
  union {
    int64_t count;    ///< its length, or a device's index
    double imaginary; ///< the imaginary part of a complex number
  };
} atb_value;

/// Frees the memory of a result's strings and lists. The handles in it stay live.
ATB_API void atb_value_free(atb_value *value);

/// Frees a string, or the items of a list, that a typed function returned.
ATB_API void atb_memory_free(const void *memory);

// Scopes -----------------------------------------------------------------------------------------

/// Opens a scope inside `parent`, which may be zero.
ATB_API atb_scope atb_scope_open(atb_scope parent);

/// Releases the scope's handles, and returns its parent.
ATB_API atb_scope atb_scope_close(atb_scope scope);

/// If `scope` owns the handle, its parent takes over. Returns true if that left the handle with
/// no scope, so that it is now the caller's to release.
ATB_API bool atb_scope_keep(atb_scope scope, atb_handle handle);

/// Takes a handle out of whichever scope owns it. Returns true if one did.
ATB_API bool atb_unscope(atb_handle handle);

// Modes ------------------------------------------------------------------------------------------

/// Returns the modes with gradients turned on or off.
ATB_API atb_modes atb_modes_with_grad(atb_modes modes, bool enabled);

/// Returns the modes with inference mode turned on or off.
ATB_API atb_modes atb_modes_with_inference(atb_modes modes, bool enabled);

/// Turns autocast on for a device type, or off if `dtype` is -1.
ATB_API atb_error *atb_modes_set_autocast(atb_modes *modes, int64_t device_type, int64_t dtype);

/// Keeps the weights that autocast converts under these modes, until a matching
/// atb_modes_release(). A host calls the two around each block of autocast. Without them, a weight
/// is converted again whenever no graph holds its last conversion. atb_set_thread_modes() does both
/// by itself.
ATB_API void atb_modes_hold(atb_modes modes);
/// Ends one atb_modes_hold().
ATB_API void atb_modes_release(atb_modes modes);

/// Returns the scope of the calling thread, which the typed functions use.
ATB_API atb_scope atb_thread_scope(void);
/// Sets the scope of the calling thread.
ATB_API void atb_set_thread_scope(atb_scope scope);
/// Returns the modes of the calling thread, which the typed functions use.
ATB_API atb_modes atb_thread_modes(void);
/// Sets the modes of the calling thread.
ATB_API void atb_set_thread_modes(atb_modes modes);

// Calls ------------------------------------------------------------------------------------------

/// Loads libtorch, and checks that it, the shim and the caller were made for each other. The first
/// call loads it anyway, but cannot check the caller.
ATB_API atb_error *atb_init(int64_t abi_version, const char *libtorch_version);

/// The flags of an atb_frame. The shim sets those that the caller does not.
enum {
  ATB_USE_THREAD = 1, ///< set by the caller: use the thread's scope and modes, not the frame's
  ATB_SCOPED = 2,     ///< a scope owns the results
  ATB_COLLECT = 4,    ///< much memory waits on the host's garbage collector: run it
  ATB_RETRY = 8,      ///< memory ran out, and the call is safe to repeat after collecting
  ATB_WAIT = 32, ///< over the budget, and another caller got ATB_COLLECT: wait for its collection
  ATB_MAY_DECLINE = 64, ///< set by the caller: it wants to know before a heavy call is run
  ATB_DECLINED = 128,   ///< nothing was run, and there is no error: repeat it without that flag
  ATB_RETURNED = 256,   ///< loans wait for atb_take_returned
  ATB_WAITS = 512, ///< with ATB_DECLINED: it waits for a peer, so it must not queue for its turn
  /// Set by the caller: decline the call unless it is sure to be brief, and to run no callback.
  ATB_ONLY_QUICK = 1024,
  /// Each handle that the call made is a CPU tensor with at most 4 KB of storage and no graph.
  ATB_SMALL = 2048,
  /// With ATB_DECLINED: it may run callbacks, so it counts against callback_call_limit as well.
  ATB_CALLS_BACK = 4096
};

/// One call, as atb_call() takes it.
typedef struct atb_frame {
  uint64_t function;          ///< its id in the IR
  atb_scope scope;            ///< owns the results, unless it is zero
  atb_modes modes;            ///< hold for the length of the call
  const atb_value *arguments; ///< one for each parameter, in the schema's order
  atb_value *results;         ///< room for each result that is not an argument handed back
  uint64_t flags;             ///< ATB_USE_THREAD and the other flags
} atb_frame;

/// Runs a function. Arguments are borrowed for the call. Results belong to the caller, or to the
/// scope. After an error there are none.
ATB_API atb_error *atb_call(atb_frame *frame);

/// Runs a host's garbage collector once. It ends the loans that have been returned, collects, and
/// frees the handles that were found dead. It returns the bytes of the host's heap that a
/// collection has to trace, or 0 if it cannot tell. It must not call atb_call(), and may run on
/// several threads.
typedef int64_t (*atb_collector)(void);

/// Gives the shim the host's collector. A call that runs out of CPU memory then collects on its own
/// thread, and goes on from where it was.
ATB_API void atb_set_collector(atb_collector collector);

/// Runs the collector, as often as the closures that libtorch lets go of make more handles dead,
/// and sets the next budget. This is a host's answer to ATB_COLLECT.
ATB_API void atb_collect(void);

/// For a host that sets no collector: tells the shim that it has collected by itself.
ATB_API void atb_collected(void);

/// For a host to call just before exit(), if its main thread may never have called the shim. It
/// lets the shim stop the other threads' calls before libtorch is torn down. From then on, no other
/// thread runs a callback.
ATB_API void atb_prepare_exit(void);

// Loans ------------------------------------------------------------------------------------------

/// Moves up to `room` of a host's tokens out of the queue, and returns their number.
ATB_API int64_t atb_take_returned(atb_trampoline lender, uint64_t *tokens, int64_t room);

/// The token that this host gave to callback_fail, if that caused the error, or else zero. It is
/// not returned before the error is freed.
ATB_API uint64_t atb_error_cause(const atb_error *error, atb_trampoline lender);

#ifdef __cplusplus
}
#endif

#endif
