// The backend's entry points: runs a call's function, and turns what it throws into an error.
#include "../memory/accelerators.h"
#include "../memory/allocator.h"
#include "../memory/pressure.h"
#include "boxed.h"
#include "casts.h"
#include "collections.h"
#include "default_device.h"
#include "denormals.h"
#include "device_threads.h"
#include "draws.h"
#include "exit.h"
#include "fork.h"
#include "heavy.h"
#include "modes.h"
#include "queries.h"
#include "quick.h"
#include "recording.h"
#include "release.h"
#include "routes.h"
#include "scopes.h"
#include "thread_count.h"
#include "warnings.h"

namespace atb {
namespace {

[[gnu::cold, gnu::noinline]] atb_error *report(atb_frame &frame, const Call &call) noexcept {
  const atb_function &function = call.function();
  atb_error *error = capture_error(function.name, call.lacking_backend());
  try {
    if (needs_attention() & kWarningsWaiting && !(frame.flags & ATB_ONLY_QUICK))
      deliver_warnings(this_thread());
  } catch (...) { // NOLINT(bugprone-empty-catch): the call's own error comes first
  }
  if (error->kind != ATB_KIND_OUT_OF_MEMORY)
    return error;
  make_room_on_accelerators();
  // A repeated call would pass its tokens twice.
  bool can_repeat =
      !(this_thread().call_flags & kChangedState) &&
      (function.flags & ATB_IS_RUNTIME
           ? (function.flags & (ATB_IS_REPEATABLE | ATB_IS_BORROWER)) == ATB_IS_REPEATABLE
           : !function.mutates && is_repeatable(function.name));
  frame.flags |= can_repeat ? ATB_RETRY : ATB_COLLECT;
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

// The flags that tell the caller why the call is not run, or 0.
[[gnu::hot, gnu::flatten, gnu::noinline]] uint64_t reasons_to_decline(const atb_frame &frame,
                                                                      Route &route) noexcept {
  if (frame.flags & ATB_ONLY_QUICK)
    return needs_attention() & kHasWarningHandler || has_deferred() ||
                   !is_quick(route, frame.arguments)
               ? ATB_DECLINED
               : 0;
  if (is_heavy(*route.function, frame.arguments))
    return ATB_DECLINED | (route.function->flags & ATB_IS_WAITING ? ATB_WAITS : 0) |
           (route.function->flags & ATB_IS_CALLING_BACK ? ATB_CALLS_BACK : 0);
  return 0;
}

// For a call that draws random numbers, or has a context.
[[gnu::noinline]] void invoke_guarded(Call &call, const Route &route, atb_modes modes) {
  ContextOfCall context(modes);
  call.borrow_arguments();
  Drawing drawing(route.draws);
  auto invoke = [&] { route.invoke(call, route.target); };
  if (Recorder *recorder = current_recorder())
    recorder->watch(call, invoke);
  else
    invoke();
}

bool may_write_to_arguments(const atb_function &function) {
  return function.mutates || (function.flags & (ATB_IS_RUNTIME | ATB_IS_BOUNDED)) == ATB_IS_RUNTIME;
}

[[gnu::hot, gnu::flatten, gnu::noinline]] atb_error *run_here(atb_frame *frame) noexcept {
  Route &route = find_route(frame->function);
  if (!route.function)
    return report_unknown();
  Thread &thread = this_thread();
  Inside inside(thread);
  bool may_decline = frame->flags & (ATB_MAY_DECLINE | ATB_ONLY_QUICK);
  if (uint64_t reasons = may_decline ? reasons_to_decline(*frame, route) : 0) {
    frame->flags |= reasons;
    return nullptr;
  }
  bool may_be_slow = !(frame->flags & ATB_ONLY_QUICK); // another thread may have left work since
  if (may_be_slow)
    release_deferred();
  atb_error *error = nullptr;
  thread.call_flags = frame->flags;
  Call call(thread, *frame, *route.function);
  bool borrows = route.function->flags & ATB_IS_BORROWER;
  try {
    if (C10_UNLIKELY(borrows))
      call.begin_loans();
    follow_thread_count(thread);
    if (C10_UNLIKELY(needs_attention() & kHasDefaultDevice))
      follow_default_device(thread);
    if (C10_UNLIKELY(route.function->enum_sizes))
      call.check_enums();
    ModeGuard guard(thread, frame->modes);
    Denormals flushed(true);
    if (C10_UNLIKELY(route.draws || frame->modes & kContextMask))
      invoke_guarded(call, route, frame->modes);
    else
      route.invoke(call, route.target);
    if (C10_UNLIKELY(may_write_to_arguments(*route.function)) && !(frame->modes & ATB_MODE_NO_GRAD))
      call.number_nodes_of_arguments();
    if (C10_UNLIKELY(needs_attention() & kWarningsWaiting) && may_be_slow)
      deliver_warnings(thread);
    call.finish();
  } catch (const WouldWait &) {
    frame->flags |= ATB_DECLINED;
    return nullptr;
  } catch (...) {
    error = report(*frame, call);
  }
  if (C10_UNLIKELY(borrows))
    call.end_loans();
  if (C10_UNLIKELY(needs_attention() & kLoansReturned))
    frame->flags |= ATB_RETURNED;
  stay_ahead_of_destructors(thread, route.first_calls);
  frame->flags |= collection_flags();
  return error;
}

[[gnu::hot]] atb_error *run(atb_frame *frame) noexcept {
  if (C10_UNLIKELY(uses_accelerator()) && !(frame->flags & ATB_ONLY_QUICK))
    if (Route &route = find_route(frame->function);
        route.function && needs_device_thread(this_thread(), route, frame->arguments))
      return run_on_device_thread(run_here, frame);
  return run_here(frame);
}

// Releasing a tensor runs libtorch's code as well.
template <auto function, class Id> [[gnu::hot, gnu::flatten]] auto releasing(Id id) noexcept {
  Inside inside(this_thread());
  return function(id);
}

[[gnu::hot]] void release_many(const atb_handle *handles, int64_t count) noexcept {
  Inside inside(this_thread());
  for (int64_t i = 0; i < count; i++)
    release(handles[i]);
}

} // namespace
} // namespace atb

extern "C" ATB_API const atb_backend *atb_open_backend(const atb_function *const *tables) {
  using namespace atb;
  try {
    static const std::string *loaded = new std::string(runtime::libtorch_version());
    static const atb_backend backend = {TORCH_VERSION,
                                        loaded->c_str(),
                                        run,
                                        releasing<release, atb_handle>,
                                        release_many,
                                        releasing<release_if_quick, atb_handle>,
                                        releasing<release_later, atb_handle>,
                                        open_scope,
                                        releasing<close_scope, atb_scope>,
                                        keep,
                                        unscope,
                                        set_autocast,
                                        error_backtrace,
                                        free_error,
                                        releasing<release_casts, atb_modes>,
                                        hold_casts,
                                        set_collector,
                                        collect,
                                        note_hosts_collection,
                                        prepare_exit,
                                        stop_callbacks,
                                        take_returned,
                                        error_cause};
    if (*loaded != TORCH_VERSION) // the front refuses it, and nothing else is safe to call
      return &backend;
    join_tables(tables);
    install_allocator(collect_in_call);
    spare_queries_a_copy();
    install_cast_cache();
    guard_fork();
    guard_exit();
    return &backend;
  } catch (...) {
    return nullptr;
  }
}
