// The backend's entry points: finds a call's function, runs it, and turns what it throws into an
// error.
#include "../functions/functions.h"
#include "../memory/pressure.h"
#include "boxed.h"
#include "modes.h"
#include "routes.h"
#include "scopes.h"

namespace atb {
namespace {

[[gnu::cold, gnu::noinline]] atb_error *report(atb_frame &frame, const Call &call) noexcept {
  const atb_function &function = call.function();
  atb_error *error = capture_error(function.name, call.lacking_backend());
  if (error->kind == ATB_KIND_OUT_OF_MEMORY &&
      (function.flags & ATB_IS_RUNTIME ? (function.flags & ATB_IS_REPEATABLE) != 0
                                       : !function.mutates && is_repeatable(function.name)))
    frame.flags |= ATB_RETRY;
  return error;
}

[[gnu::cold, gnu::noinline]] atb_error *report_unknown() noexcept {
  try {
    fail(ATB_KIND_LOAD, "the shim lacks this function: it was generated from other declarations "
                        "than the binding, or for fewer operators. Generate them together");
  } catch (...) {
    return capture_error("");
  }
}

[[gnu::noinline]] void invoke_in_modes(const Route &route, Call &call, atb_modes modes) {
  ModeGuard guard(modes);
  route.invoke(call, route.target);
}

[[gnu::hot, gnu::flatten]] atb_error *run(atb_frame *frame) noexcept {
  const Route &route = find_route(frame->function);
  if (!route.function)
    return report_unknown();
  atb_error *error = nullptr;
  Call call(*frame, *route.function);
  try {
    follow_thread_count();
    if (frame->modes)
      invoke_in_modes(route, call, frame->modes);
    else
      route.invoke(call, route.target);
    call.finish();
  } catch (...) {
    error = report(*frame, call);
  }
  if (take_collection_request())
    frame->flags |= ATB_COLLECT;
  return error;
}

void collected() noexcept {
  try {
    note_collection(count_live_bytes());
  } catch (const std::bad_alloc &) {
    note_collection(0);
  }
}

} // namespace
} // namespace atb

const atb_backend *atb_open_backend(const atb_function *const *tables) {
  using namespace atb;
  try {
    static const std::string *loaded = new std::string(runtime::libtorch_version());
    static const atb_backend backend = {
        TORCH_VERSION,   loaded->c_str(), run,       release, release_if_quick,
        open_scope,      close_scope,     keep,      unscope, set_autocast,
        error_backtrace, free_error,      collected, [] {}};
    join_tables(tables);
    return &backend;
  } catch (...) {
    return nullptr;
  }
}
