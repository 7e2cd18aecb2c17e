// What one run of a host function did.
#pragma once

#include "../../../core/recording.h"
#include "../export.h"
#include "../graph.h"

namespace atb::program {

using Tensors = std::vector<Tensor>;

struct TapeValue {
  at::ScalarType dtype;
  c10::Device device;
  std::vector<int64_t> sizes;
  // The same in every run that makes the same calls. A contiguous copy has its source's, since
  // layers make one only where the sizes call for it.
  size_t number;
  bool has_data_dependent_size = false;
};

struct TapeCall {
  c10::OperatorHandle op;
  std::vector<Operand> arguments = {},
                       results = {}; // a list has an item for each of its numbers too
  size_t values_before = 0;
  atb_modes modes = 0; // only the flag for no gradients, and autocast's dtypes
  std::string layer = {}, layer_class = {};

  bool is_contiguous_copy() const { return op.operator_name().name == "aten::contiguous"; }
};

// A tensor that the function used, and that no recorded call made.
struct Outsider {
  Tensor tensor;
  size_t value;
};

// The memory of outsiders that calls wrote to, each with a copy from before.
using Backups = std::unordered_map<const c10::StorageImpl *, std::pair<Tensor, Tensor>>;

void undo_writes(const Backups &backups);

struct LayerNames {
  std::string class_name;
  std::vector<LayerTensor> tensors;
};

struct Tape {
  Tensors inputs, results;       // the function was given copies of the inputs
  std::vector<TapeValue> values; // the inputs' come first
  std::vector<TapeCall> calls;
  std::vector<Outsider> outsiders;
  std::vector<size_t> outputs;
  Backups backups;
  std::vector<LayerNames> layers;

  // Without the contiguous copies.
  std::vector<const TapeCall *> main_calls() const;
};

// recorder.cpp

// What the function does that cannot be exported, as opposed to an error of its own.
struct Refusal : std::runtime_error {
  using runtime_error::runtime_error;
};

template <class... Parts> [[noreturn]] void refuse_export(const Parts &...parts) {
  throw Refusal(c10::str(parts...));
}

// Runs the function, and then undoes what it wrote to outsiders.
Tape record(const runtime::TensorFunction &function, const Tensors &inputs);

Tensors copies_of(const Tensors &tensors);

// tapes.cpp

// Such as: call 3, aten::linear in the layer 'head'.
std::string describe_call(const Tape &tape, const TapeCall &call);
std::string describe_shapes(const Tensors &tensors);

// How two runs differ, besides in their numbers. Empty if they do not.
std::string difference_between(const Tape &a, const Tape &b);

bool have_same_bits(const Tensor &a, const Tensor &b);
bool is_same_memory(const Tensor &a, const Tensor &b);

// The integers and floats among the arguments, in order.
std::vector<const Operand *> numbers_in(const std::vector<Operand> &operands);

} // namespace atb::program
