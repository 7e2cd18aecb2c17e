// A linear layer or a convolution of a frozen model: the form of its weight, which of libtorch's
// kernels multiplies by that, and the steps after it that it has taken over.
#pragma once

#include "editor.h"

namespace atb::program::optimizing {

// An activation, as oneDNN names it.
struct Activation {
  std::string name = "none";
  std::vector<double> numbers = {};
  std::string algorithm = {};
  bool loses_nan = false; // oneDNN clamps a NaN to a number, where PyTorch keeps it
};

Optional<Activation> activation_of(const Node &node);

bool has_onednn(at::ScalarType dtype);

struct Convolution {
  std::vector<int64_t> stride, padding, dilation;
  int64_t groups;
};

class Kernel : public Prepared {
public:
  // The arguments of its node. All but the first two may be None.
  enum Argument : uint8_t {
    kInput,
    kWeight,
    kBias,
    kScales,    // of the rows of an int8 weight
    kOther,     // what `combination` combines the result with
    kIsBounded, // true if no NaN can arise
    kArguments
  };

  enum Method : uint8_t {
    kPlain,
    kOneDnn,
    kInt8,
    kWidened, // converts the weight first, a piece at a time
  };

  void run(const Node &node, const Frame &frame, Stack &stack) const override;

  Tensor packed(const Tensor &weight, std::vector<int64_t> input_sizes) const;
  bool uses(Method method) const { return for_few == method || for_many == method; }

  // Makes the node call this, and names it for what it does.
  void install(Node &node) const;

  Optional<Convolution> convolution;
  std::vector<int64_t> weight_sizes;
  std::string form; // of the weight, in words
  Method for_few = kPlain, for_many = kPlain;
  int64_t many_rows = 0;

  std::string combination; // add, mul or nothing
  Activation activation;
  Optional<Node> activation_node; // for when oneDNN does not apply it

private:
  struct Done {
    bool combination = false, activation = false;
  };

  Tensor multiply(Stack &stack, Done &done) const;
  Tensor plainly(const Tensor &input, const Tensor &weight, const IValue &bias) const;
  Tensor onednn_linear(const Tensor &input, const Stack &stack, Done &done) const;
  Tensor onednn_convolution(const Tensor &input, const Stack &stack, Done &done) const;
  std::vector<int64_t> result_sizes(const Tensor &input) const;
  bool can_combine(const Tensor &input, const Stack &stack) const;
  bool can_activate(const Stack &stack, const Done &done) const;
};

inline const Kernel *kernel_of(const Node *node) {
  return node ? dynamic_cast<const Kernel *>(node->prepared.get()) : nullptr;
}

void run_prepared(const Node &node, const Frame &frame, Stack &stack);

// One of libtorch's operators that not every build has.
Optional<c10::OperatorHandle> optional_operator(const char *name, const char *overload = "");

} // namespace atb::program::optimizing
