// The body of atb_call, which the typed functions share.
#ifndef ATENBIND_CALL_H
#define ATENBIND_CALL_H

#include "load.h"

typedef struct {
  atb_scope scope;
  atb_modes modes;
} atb_context;

extern ATB_QUICK_TLS _Thread_local atb_context atb_thread;

static inline atb_error *atb_call_inline(atb_frame *frame) {
  const atb_backend *backend = atb_get_backend();
  if (frame->flags & ATB_USE_THREAD) {
    frame->scope = atb_thread.scope;
    frame->modes = atb_thread.modes;
  }
  frame->flags &= ATB_USE_THREAD | ATB_MAY_DECLINE | ATB_ONLY_QUICK;
  return backend ? backend->call(frame) : atb_load_error();
}

#endif
