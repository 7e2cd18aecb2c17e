// Calling libtorch's operators from a graph.
#pragma once

#include "graph.h"

namespace atb::program {

// The dispatcher's name for a target such as torch.ops.aten.add.Tensor, or nothing if it is no
// operator's.
Optional<c10::OperatorName> operator_name_of(const std::string &target);
std::string target_of(const c10::OperatorHandle &op);

// Gives the node an argument for each parameter, in their order, and makes it call the operator.
// An argument with no name goes by its position.
void bind_operator(Node &node, const c10::OperatorHandle &op);

// The same for values, whose names may be empty.
Stack call_by_name(const c10::OperatorHandle &op, const Dict<std::string, IValue> &arguments);

// As Python would pass it: a number for a tensor, an integer for a float or for a whole list.
IValue converted(IValue value, const c10::Argument &parameter);

// For what the operator's name and parameters give away.
bool may_use_files_or_network(const c10::FunctionSchema &schema);

} // namespace atb::program
