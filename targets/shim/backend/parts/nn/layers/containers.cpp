// The modules that only hold others, or parameters.
#include "../layer.h"

namespace atb::nn {
namespace {

// Calls `keep` with each item of the only argument, and its name: a pair's first, or the index.
void keep_each(const ClassArguments &given, bool paired, Layer &self,
               void (*keep)(Layer &, const std::string &, const Any &)) {
  if (!given.call || is_none(given.call->argument(0)))
    return;
  List items(*given.call, given.call->argument(0));
  for (size_t i = 0; i < items.size(); i++) {
    if (!paired) {
      keep(self, format_text({i}), items[i]);
      continue;
    }
    List pair(*given.call, items[i].value);
    if (pair.size() != 2)
      given.call->refuse(ATB_KIND_TYPE, "needs pairs of a name and a value");
    std::string name = as<std::string>(pair[0]);
    self.require_free(name);
    keep(self, name, pair[1]);
  }
}

template <bool Paired> void build_modules(Layer &self, const ClassArguments &given) {
  keep_each(given, Paired, self, [](Layer &parent, const std::string &name, const Any &item) {
    adopt(parent, name, as<Module>(item));
  });
}

template <bool Paired> void build_parameters(Layer &self, const ClassArguments &given) {
  keep_each(given, Paired, self, [](Layer &parent, const std::string &name, const Any &item) {
    parent.keep_parameter(name, as_parameter(as<Tensor>(item), true));
  });
}

Tensor run_in_order(const Layer &self, Input x) {
  return through_children(self, x, module_forward);
}

constexpr Class kContainers[] = {
    {"Sequential", "", run_in_order, build_modules<false>},
    {"ModuleList", "", nullptr, build_modules<false>},
    {"ModuleDict", "", nullptr, build_modules<true>},
    {"ParameterList", "", nullptr, build_parameters<false>},
    {"ParameterDict", "", nullptr, build_parameters<true>},
};

} // namespace

Classes container_classes() {
  return kContainers;
}

} // namespace atb::nn
