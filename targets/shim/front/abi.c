// The functions of abi.h. Most only pass the call on to the backend.
#include "call.h"

#include <stdlib.h>

ATB_QUICK_TLS _Thread_local atb_context atb_thread;

atb_error *atb_call(atb_frame *frame) {
  return atb_call_inline(frame);
}

bool atb_free(atb_handle handle) {
  const atb_backend *backend = atb_get_backend();
  return backend && backend->free_handle(handle);
}

void atb_free_many(const atb_handle *handles, int64_t count) {
  const atb_backend *backend = atb_get_backend();
  if (backend && handles)
    backend->free_many(handles, count);
}

bool atb_free_if_quick(atb_handle handle) {
  const atb_backend *backend = atb_get_backend();
  return !backend || backend->free_if_quick(handle);
}

void atb_free_later(atb_handle handle) {
  const atb_backend *backend = atb_get_backend();
  if (backend)
    backend->free_later(handle);
}

const char *atb_error_backtrace(const atb_error *error) {
  return error && error->internal ? atb_get_backend()->error_backtrace(error) : "";
}

void atb_error_free(atb_error *error) {
  if (error && error->internal)
    atb_get_backend()->error_free(error);
}

void atb_value_free(atb_value *value) {
  bool holds_values = value->tag >= ATB_LIST && value->tag <= ATB_DICT;
  for (int64_t i = 0; holds_values && i < value->count; i++)
    atb_value_free((atb_value *)value->data + i);
  if (holds_values || value->tag == ATB_STRING) {
    free((void *)value->data);
    value->tag = ATB_NONE;
  }
}

void atb_memory_free(const void *memory) {
  free((void *)memory);
}

atb_scope atb_scope_open(atb_scope parent) {
  const atb_backend *backend = atb_get_backend();
  return backend ? backend->scope_open(parent) : 0;
}

atb_scope atb_scope_close(atb_scope scope) {
  const atb_backend *backend = atb_get_backend();
  return backend ? backend->scope_close(scope) : 0;
}

bool atb_scope_keep(atb_scope scope, atb_handle handle) {
  const atb_backend *backend = atb_get_backend();
  return backend && backend->scope_keep(scope, handle);
}

bool atb_unscope(atb_handle handle) {
  const atb_backend *backend = atb_get_backend();
  return backend && backend->unscope(handle);
}

static atb_modes with_bits(atb_modes modes, atb_modes bits, bool set) {
  return set ? modes | bits : modes & ~bits;
}

atb_modes atb_modes_with_grad(atb_modes modes, bool enabled) {
  return with_bits(modes, ATB_MODE_NO_GRAD, !enabled);
}

atb_modes atb_modes_with_inference(atb_modes modes, bool enabled) {
  return with_bits(modes, ATB_MODE_NO_GRAD | ATB_MODE_INFERENCE, enabled);
}

atb_error *atb_modes_set_autocast(atb_modes *modes, int64_t device_type, int64_t dtype) {
  const atb_backend *backend = atb_get_backend();
  return backend ? backend->set_autocast(modes, device_type, dtype) : atb_load_error();
}

static const atb_backend *backend_if_autocast(atb_modes modes) {
  return modes > (ATB_MODE_NO_GRAD | ATB_MODE_INFERENCE) ? atb_get_backend() : NULL;
}

void atb_modes_hold(atb_modes modes) {
  const atb_backend *backend = backend_if_autocast(modes);
  if (backend)
    backend->hold_modes(modes);
}

void atb_modes_release(atb_modes modes) {
  const atb_backend *backend = backend_if_autocast(modes);
  if (backend)
    backend->release_modes(modes);
}

atb_scope atb_thread_scope(void) {
  return atb_thread.scope;
}

void atb_set_thread_scope(atb_scope scope) {
  atb_thread.scope = scope;
}

atb_modes atb_thread_modes(void) {
  return atb_thread.modes;
}

void atb_set_thread_modes(atb_modes modes) {
  atb_modes_hold(modes);
  atb_modes_release(atb_thread.modes);
  atb_thread.modes = modes;
}

void atb_set_collector(atb_collector collector) {
  const atb_backend *backend = atb_get_backend();
  if (backend)
    backend->set_collector(collector);
}

void atb_collect(void) {
  const atb_backend *backend = atb_get_backend();
  if (backend)
    backend->collect();
}

void atb_collected(void) {
  const atb_backend *backend = atb_get_backend();
  if (backend)
    backend->collected();
}

static const atb_backend *prepare_exit(void) {
  const atb_backend *backend = atomic_load_explicit(&atb_loaded_backend, memory_order_acquire);
  if (backend)
    backend->prepare_exit();
  return backend;
}

void atb_prepare_exit(void) {
  const atb_backend *backend = prepare_exit();
  if (backend)
    backend->stop_callbacks();
}

int64_t atb_take_returned(atb_trampoline lender, uint64_t *tokens, int64_t room) {
  const atb_backend *backend = atb_get_backend();
  return backend ? backend->take_returned(lender, tokens, room) : 0;
}

uint64_t atb_error_cause(const atb_error *error, atb_trampoline lender) {
  return error && error->internal ? atb_get_backend()->error_cause(error, lender) : 0;
}

#ifdef __GLIBC__
// NOLINTBEGIN(bugprone-reserved-identifier)
extern void *__dso_handle;
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);
// NOLINTEND(bugprone-reserved-identifier)

static void as_thread_ends(void *unused) {
  (void)unused;
  prepare_exit();
}

// A program that links the shim runs this on its main thread, which may never make a call. The
// first thing that exit() does is to run the destructors of its own thread.
__attribute__((constructor)) static void watch_loading_thread(void) {
  __cxa_thread_atexit_impl(as_thread_ends, NULL, &__dso_handle);
}
#endif
