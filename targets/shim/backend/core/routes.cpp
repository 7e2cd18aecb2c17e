#include "routes.h"

#include "boxed.h"
#include "declared.h"
#include "fallbacks.h"

#include <string_view>
#include <unordered_map>

namespace atb {
namespace {

// Open addressing by id, which is a hash already.
Route *routes = nullptr;
uint64_t route_mask = 0;

const Kernel kFallbacks[] = {
    ATB_KERNEL("dim", runtime::dim),
    ATB_KERNEL("is_contiguous", runtime::is_contiguous),
    ATB_KERNEL("numel", runtime::numel),
    ATB_KERNEL("storage_offset", runtime::storage_offset),
};

void invoke_boxed(Call &call, Erased) {
  call_declared(call);
}

// Releases keep turning `int` into `SymInt`, and a kernel reads both from the same values.
bool same_schema(std::string_view ours, std::string_view theirs) {
  auto plain = [](std::string_view schema) {
    std::string text(schema);
    for (size_t at; (at = text.find("SymInt")) != std::string::npos;)
      text.replace(at, strlen("SymInt"), "int");
    return text;
  };
  return ours == theirs || plain(ours) == plain(theirs);
}

bool serves(const Kernel &kernel, const atb_function &function) {
  auto fits = [](int its, int ours) { return its == kAnyCount || its == ours; };
  return fits(kernel.parameter_count, function.parameter_count) &&
         fits(kernel.result_count, function.result_count) &&
         (!kernel.schema || (function.schema && same_schema(function.schema, kernel.schema)));
}

} // namespace

void refuse_left_out(Call &, Erased part) {
  fail(ATB_KIND_NOT_IMPLEMENTED, c10::str("the shim was built without this; build it with -D",
                                          reinterpret_cast<const char *(*)()>(part)(), "=enabled"));
}

Route &find_route(uint64_t id) {
  uint64_t index = id >> 32;
  while (C10_UNLIKELY(routes[index & route_mask].id != id) && routes[index & route_mask].id)
    index++;
  return routes[index & route_mask];
}

at::ArrayRef<Route> all_routes() {
  return {routes, route_mask + 1};
}

void join_tables(const atb_function *const *tables) {
  std::unordered_map<std::string_view, const Kernel *> kernels;
  for (const Kernel *const *table = kKernelTables; *table; table++)
    for (const Kernel *kernel = *table; kernel->name; kernel++)
      if (kernel->invoke)
        kernels.emplace(kernel->name, kernel);
  for (const Kernel &fallback : kFallbacks)
    kernels.emplace(fallback.name, &fallback);
  std::vector<const atb_function *> functions;
  for (; *tables; tables++)
    for (const atb_function *function = *tables; function->id; function++)
      functions.push_back(function);

  while (route_mask < 2 * functions.size())
    route_mask = 2 * route_mask + 1;
  routes = new Route[route_mask + 1];
  for (const atb_function *function : functions) {
    const Kernel *kernel = kernels[function->name];
    bool is_direct = kernel && serves(*kernel, *function);
    Route &route = find_route(function->id);
    route.id = function->id;
    route.function = function;
    route.invoke = is_direct ? kernel->invoke : invoke_boxed;
    route.target = is_direct ? kernel->function : nullptr;
    route.draws = is_direct && function->schema && may_draw(function->name);
  }
}

} // namespace atb
