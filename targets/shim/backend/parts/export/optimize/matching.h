// Questions that several passes ask about a node.
#pragma once

#include "editor.h"

#include <map>

namespace atb::program::optimizing {

// `names` are operators of aten, separated by spaces, with an overload unless it is the default.
bool calls(const Node &node, std::string_view names);
inline bool calls(const Node *node, std::string_view names) {
  return node && calls(*node, names);
}

bool is_aten(const Node &node);
bool may_draw_numbers(const Node &node);
// Is its only effect that it gives its results, which depend on its arguments alone?
bool is_pure(const Node &node);

// The operators that keep their first argument's floating-point dtype, and can work in place.
bool is_elementwise(const std::string &name);
// Such as add.Tensor, or nothing if the node calls no operator of aten.
std::string name_of(const Node &node);
// Turns add.Tensor into add_.Tensor.
std::string in_place_name(std::string name);

// A constant number, which may be a tensor with no dimensions.
Optional<double> number_in(const Operand &operand);
// A constant, plain tensor of floating-point numbers, or else an undefined one.
Tensor floats_in(const Operand &operand);

// Is it a linear or a convolution, with constants for all but its first argument?
bool has_weights(const Editor &editor, const Node &node);

// Tied weights are different tensors with the same place.
using Place = std::tuple<const void *, at::ScalarType, std::vector<int64_t>, std::vector<int64_t>>;
Place place_of(const Tensor &tensor);

// How the nodes of a graph read its constants.
class WeightUses {
public:
  explicit WeightUses(const Editor &editor);

  // By how many layers, if nothing else reads its storage; otherwise 0.
  size_t layers(const Tensor &weight) const;
  bool is_table(const Tensor &weight) const { return tables_.count(place_of(weight)); }
  bool is_single(const Tensor &weight) const { return layers(weight) == 1 && !is_table(weight); }

  size_t bytes = 0; // of the layers' weights

private:
  std::map<Place, size_t> layers_;
  std::set<Place> tables_; // of embeddings
  std::set<const c10::StorageImpl *> others_;
};

template <class Operands, class Visit> void each_constant(Operands &operands, const Visit &visit) {
  for (auto &operand : operands)
    if (operand.kind == Operand::kConstant)
      visit(operand.constant);
    else
      each_constant(operand.items, visit);
}

inline const c10::StorageImpl *storage_of(const IValue &value) {
  return value.isTensor() && value.toTensor().has_storage()
             ? value.toTensor().storage().unsafeGetStorageImpl()
             : nullptr;
}

} // namespace atb::program::optimizing
