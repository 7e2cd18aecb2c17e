#include "routes.h"

#include "../functions/functions.h"
#include "declared.h"

#include <string_view>
#include <unordered_map>

namespace atb {
namespace {

// Open addressing by id, which is a hash already.
Route *routes = nullptr;
uint64_t route_mask = 0;

void invoke_mismatched(Call &, Erased) {
  fail(ATB_KIND_LOAD, "libtorch " TORCH_VERSION " declares this with another signature than the "
                      "shim was generated from; generate the shim from this libtorch");
}

void invoke_boxed(Call &call, Erased) {
  call_declared(call);
}

} // namespace

Route &find_route(uint64_t id) {
  uint64_t index = id >> 32;
  while (routes[index & route_mask].id && routes[index & route_mask].id != id)
    index++;
  return routes[index & route_mask];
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

} // namespace atb
