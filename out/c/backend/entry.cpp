// The backend's entry points: finds a call's function, runs it, and turns what it throws into an
// error.
#include "boxed.h"
#include "kernel.h"
#include "modes.h"
#include "pressure.h"
#include "runtime.h"
#include "scopes.h"

#include <string_view>
#include <unordered_map>

namespace atb {
namespace {

struct Route {
  uint64_t id = 0;
  const atb_function *function = nullptr;
  void (*invoke)(Call &, Erased) = nullptr;
  Erased target = nullptr;
};

// Open addressing by id, which is a hash already. It is written once, before any call.
Route *routes = nullptr;
uint64_t route_mask = 0;

Route &find_route(uint64_t id) {
  uint64_t index = id >> 32;
  while (routes[index & route_mask].id && routes[index & route_mask].id != id)
    index++;
  return routes[index & route_mask];
}

void invoke_mismatched(Call &, Erased) {
  fail(ATB_KIND_LOAD, "libtorch " TORCH_VERSION " declares this with another signature than the "
                      "shim was generated from; generate the shim from this libtorch");
}

void invoke_boxed(Call &call, Erased) {
  call_declared(call);
}

void join_tables(const atb_function *const *tables) {
  std::unordered_map<std::string_view, const Kernel *> kernels;
  for (const Kernel *const *table = kKernelTables; *table; table++)
    for (const Kernel *kernel = *table; kernel->name; kernel++)
      kernels.emplace(kernel->name, kernel);
  std::vector<const atb_function *> functions;
  for (; *tables; tables++)
    for (const atb_function *function = *tables; function->id; function++)
      functions.push_back(function);

  while (route_mask < 2 * functions.size())
    route_mask = 2 * route_mask + 1;
  routes = new Route[route_mask + 1];
  for (const atb_function *function : functions) {
    Route route{function->id, function, function->schema ? invoke_boxed : invoke_mismatched};
    const Kernel *kernel = kernels[function->name];
    if (kernel && kernel->parameter_count == function->parameter_count &&
        kernel->result_count == function->result_count)
      route = {function->id, function, kernel->invoke, kernel->function};
    find_route(function->id) = route;
  }
}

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
    static const atb_backend backend = {TORCH_VERSION, loaded->c_str(), run,        release,
                                        open_scope,    close_scope,     keep,       unscope,
                                        set_autocast,  error_backtrace, free_error, collected};
    join_tables(tables);
    return &backend;
  } catch (...) {
    return nullptr;
  }
}
