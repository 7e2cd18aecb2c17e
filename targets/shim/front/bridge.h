// Between the shim's two libraries. The front is plain C and needs no libtorch, so it always
// loads, and can say why the backend does not. It holds what the schemas say; the backend holds
// the C++ calls, and joins the two by name.
#ifndef ATENBIND_BRIDGE_H
#define ATENBIND_BRIDGE_H

#include "../system/compiler.h"

#include <atenbind/abi.h>

#ifdef __cplusplus
extern "C" {
#endif

// Operators have only the first to go by, since the dispatcher knows about them. The rest are the
// tags of runtime.yaml, and a mark for a function that takes a loan.
enum {
  ATB_IS_RUNTIME = 1,
  ATB_IS_REPEATABLE = 2,
  ATB_IS_HEAVY = 4,
  ATB_IS_SIZED = 8,
  ATB_IS_BORROWER = 16,
  ATB_IS_WAITING = 32,
  ATB_IS_BOUNDED = 64,
  ATB_IS_CALLING_BACK = 128
};

typedef struct {
  uint64_t id; // zero ends a table
  const char *name;
  const char *parameters;    // their names, separated by spaces
  const atb_value *defaults; // one for each parameter, or NULL if none has one
  const char *schema;        // an operator's, as the binding has it; NULL for the runtime's
  uint8_t parameter_count, result_count, mutates, flags;
  const uint8_t *enum_sizes; // NULL, or for each parameter 0 or the members of an `int`'s enum
} atb_function;

typedef struct {
  const char *built_for, *loaded; // releases of libtorch
  atb_error *(*call)(atb_frame *frame);
  bool (*free_handle)(atb_handle handle);
  void (*free_many)(const atb_handle *handles, int64_t count);
  bool (*free_if_quick)(atb_handle handle);
  void (*free_later)(atb_handle handle);
  atb_scope (*scope_open)(atb_scope parent);
  atb_scope (*scope_close)(atb_scope scope);
  bool (*scope_keep)(atb_scope scope, atb_handle handle);
  bool (*unscope)(atb_handle handle);
  atb_error *(*set_autocast)(atb_modes *modes, int64_t device_type, int64_t dtype);
  const char *(*error_backtrace)(const atb_error *error);
  void (*error_free)(atb_error *error);
  void (*release_modes)(atb_modes modes);
  void (*hold_modes)(atb_modes modes);
  void (*set_collector)(atb_collector collector);
  void (*collect)(void);
  void (*collected)(void);
  void (*prepare_exit)(void);
  void (*stop_callbacks)(void);
  int64_t (*take_returned)(atb_trampoline lender, uint64_t *tokens, int64_t room);
  uint64_t (*error_cause)(const atb_error *error, atb_trampoline lender);
} atb_backend;

enum { ATB_MODE_NO_GRAD = 1, ATB_MODE_INFERENCE = 2 }; // the bits above are the backend's

// That of atb_open_backend, the backend's only export. `tables` ends with NULL. It returns NULL if
// memory runs out.
typedef const atb_backend *(*atb_backend_opener)(const atb_function *const *tables);

#ifdef __cplusplus
}
#endif

#endif
