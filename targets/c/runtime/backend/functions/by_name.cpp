// Operators that the binding was not generated for.
#include "../core/boxed.h"
#include "functions.h"

#include <ATen/core/dispatch/Dispatcher.h>

#include <dlfcn.h>

namespace atb::runtime {

void load_library(const std::string &path) {
  if (!dlopen(checked_path(path), RTLD_NOW | RTLD_LOCAL))
    fail(ATB_KIND_LOAD, dlerror());
}

std::vector<c10::IValue> call_operator(const std::string &name, List arguments,
                                       at::ArrayRef<std::string> keywords) {
  c10::OperatorHandle op = find_operator(name);
  std::vector<c10::IValue> stack = bind_arguments(op.schema(), 0, arguments, keywords);
  op.callBoxed(stack);
  return stack;
}

} // namespace atb::runtime
