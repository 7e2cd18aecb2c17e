// The graph of an exported program: a list of calls, each of which names its values by number.
#pragma once

#include "../../functions/functions.h"
#include "numbers.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/util/FunctionRef.h>

namespace atb::program {

using at::Tensor;
using c10::IValue;
using Stack = std::vector<IValue>;

struct Graph;
struct Frame;
struct Node;

// An argument or a result of a node.
struct Operand {
  enum Kind : uint8_t {
    kConstant,
    kValue,
    kList,
    kGraph,
    kOperator, // `constant` has its name
    kDevice,   // wherever the model is now
  };

  Kind kind = kConstant;
  IValue constant = {};
  size_t value = 0;
  std::vector<Operand> items = {};
  std::shared_ptr<Graph> graph = {};
  std::string name = {}; // of its parameter, if it has one

  bool is_none() const { return kind == kConstant && constant.isNone(); }
};

inline Operand value_at(size_t value) {
  return {Operand::kValue, {}, value};
}

// What a tensor was like when the model was exported.
struct Example {
  at::ScalarType dtype;
  std::vector<int64_t> sizes; // -1 where that is not known
  bool is_static;
};

struct Value {
  std::string name;
  Optional<Example> example = {};
};

// A call that was worked out beforehand, when a model was optimised.
class Prepared {
public:
  virtual ~Prepared() = default;
  virtual void run(const Node &node, const Frame &frame, Stack &stack) const = 0;
};

struct Node {
  std::string name, target;
  std::string layer, layer_class;
  std::vector<Operand> arguments, results;

  // link.h fills in the rest. `run` replaces the arguments on the stack with the results.
  void (*run)(const Node &, const Frame &, Stack &) = nullptr;
  Optional<c10::OperatorHandle> op = {}; // its target, or else the operator that it wraps
  const NumberFunction *function = nullptr;
  std::shared_ptr<const Prepared> prepared = {};
  std::vector<size_t> last_reads = {}, unread_results = {};
};

struct Graph {
  std::vector<Value> values; // each is set once
  std::vector<Operand> inputs, outputs;
  std::vector<Node> nodes;
};

template <class Operands, class Visit> void each_value(Operands &operands, const Visit &visit) {
  for (auto &operand : operands)
    if (operand.kind == Operand::kValue)
      visit(operand.value);
    else
      each_value(operand.items, visit);
}

// run.cpp

// One run of one graph.
struct Frame {
  c10::Device device;
  Stack values = {};
};

// `watch` is shown each input and each result that something reads.
using Watcher = c10::function_ref<void(size_t, const IValue &)>;
Stack run_graph(const Graph &graph, c10::Device device, Stack inputs, Watcher watch = {});

// Runs a node whose operands are all constants, or are in the frame.
void run_node(const Node &node, Frame &frame, Stack &stack);

// Such as: the node 'linear_1' of the layer 'head', of class Linear.
std::string describe_node(const Node &node);

// text.cpp
std::string graph_text(const Graph &graph);

} // namespace atb::program
