#include "queries.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>

namespace atb {

// A composite operator that does read values does so through others, which get their copy.
bool is_query(const c10::OperatorHandle &op) {
  const c10::FunctionSchema &schema = op.schema();
  if (schema.returns().size() != 1 || schema.is_mutable())
    return false;
  c10::TypeKind result = schema.returns()[0].type()->kind();
  return (result == c10::TypeKind::BoolType || result == c10::TypeKind::IntType ||
          result == c10::TypeKind::SymBoolType || result == c10::TypeKind::SymIntType) &&
         (schema.name().rfind("aten::is_", 0) == 0 ||
          op.hasKernelForDispatchKey(c10::DispatchKey::CompositeImplicitAutograd));
}

void spare_queries_a_copy() {
  auto &dispatcher = c10::Dispatcher::singleton();
  std::vector<c10::OperatorHandle> queries;
  for (const c10::OperatorName &name : dispatcher.getAllOpNames())
    if (auto op = dispatcher.findSchema(name); op && name.name.rfind("aten::", 0) == 0)
      if (is_query(*op))
        queries.push_back(*op);
  static auto &libraries = *new std::vector<torch::Library>; // they unregister when destroyed
  for (auto key :
       {c10::DispatchKey::Conjugate, c10::DispatchKey::Negative, c10::DispatchKey::ZeroTensor}) {
    auto &library = libraries.emplace_back(torch::Library::IMPL, "aten", key, __FILE__, __LINE__);
    for (const c10::OperatorHandle &op : queries)
      if (!op.hasKernelForDispatchKey(key))
        library.impl(c10::toString(op.operator_name()).c_str(),
                     torch::CppFunction::makeFallthrough());
  }
}

} // namespace atb
