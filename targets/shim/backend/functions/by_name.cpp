// Operators that the binding was not generated for.
#include "../core/boxed.h"
#include "../core/modes.h"
#include "files.h"
#include "functions.h"

#include <ATen/core/dispatch/Dispatcher.h>

namespace atb::runtime {

void load_library(const std::string &path) {
  ForeignCode guard;
  std::string problem;
  if (system::load_library(checked_path(path), problem))
    return;
  if (system::pure_path(path).has_parent_path()) // a bare name is the loader's to search for
    refuse_other_kinds(path, FileKind::Library, ATB_KIND_LOAD);
  fail(ATB_KIND_LOAD, problem);
}

std::vector<c10::IValue> call_operator(const std::string &name, List arguments,
                                       at::ArrayRef<std::string> keywords) {
  c10::OperatorHandle op = find_operator(name);
  std::vector<c10::IValue> stack = bind_arguments(op.schema(), 0, arguments, keywords);
  call_boxed(op, stack);
  return stack;
}

} // namespace atb::runtime
