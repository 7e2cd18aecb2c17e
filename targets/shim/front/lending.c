#include "lending.h"

#include "call.h"

#include <atenbind/runtime.h>

#include <stdlib.h>

typedef struct {
  atb_adapter adapter;
  atb_any_function function;
  _Atomic(void *) data;
  void (*release)(void *data);
} Record;

static Record *record_of(uint64_t token) {
  return (Record *)(uintptr_t)token; // NOLINT(performance-no-int-to-ptr)
}

static void free_error(void *error) {
  atb_error_free(error);
}

static void trampoline(uint64_t token, atb_scope scope, atb_modes modes) {
  Record *record = record_of(token);
  atb_context outer = atb_thread;
  atb_modes_hold(modes);
  atb_thread = (atb_context){scope, modes};
  atb_error *error = record->adapter(record->function, record->data);
  if (error)
    atb_error_free(atb_callback_fail((atb_loan){error, free_error}, error->message));
  atb_modes_release(atb_thread.modes);
  atb_thread = outer;
}

atb_value atb_lend(atb_adapter adapter, atb_any_function function, atb_loan loan) {
  if (adapter && !function)
    return atb_none_value();
  Record *record = malloc(sizeof *record);
  if (record) {
    record->adapter = adapter;
    record->function = function;
    atomic_init(&record->data, loan.data);
    record->release = loan.release;
  }
  // A token of 0 is refused.
  return atb_make_value(ATB_LOAN, (int64_t)(uintptr_t)record, (int64_t)(uintptr_t)trampoline);
}

atb_error *atb_settle_loans(atb_error *error) {
  Record *cause = record_of(atb_error_cause(error, trampoline));
  atb_error *own = cause ? atomic_exchange(&cause->data, NULL) : NULL;
  if (own) {
    atb_error_free(error);
    error = own;
  }
  for (uint64_t token; atb_take_returned(trampoline, &token, 1);) {
    Record *record = record_of(token);
    if (record->release)
      record->release(record->data);
    free(record);
  }
  return error;
}
