// A graph on its way to being optimised, and the means by which one pass rewrites it.
#pragma once

#include "../aliasing.h"

#include <deque>
#include <set>

namespace atb::program::optimizing {

// What a plain, strided tensor was like on the example. Its dtype and rank hold for every input.
// Its sizes may not, so they only ever decide whether a rewrite is worth making.
struct Fact {
  at::ScalarType dtype;
  std::vector<int64_t> sizes, strides;
  c10::Device device;

  int64_t rank() const { return static_cast<int64_t>(sizes.size()); }
};

Optional<Fact> fact_of(const IValue &value);

enum class Precision : uint8_t { kExact, kBFloat16, kInt8 };

struct Draft {
  Graph graph;
  c10::Device device;
  Precision precision;
  bool is_timed;
  std::vector<Optional<Fact>> facts = {};           // for each value
  std::set<const c10::StorageImpl *> borrowed = {}; // from the original model
};

inline Operand constant(IValue value) {
  return {Operand::kConstant, std::move(value)};
}

// A pass visits each node in order, and writes the graph anew as it goes. It finds a pattern from
// its last node, by looking back. Nodes that nothing needs any more are dropped at the end.
class Editor {
public:
  explicit Editor(Draft &draft);

  // `visit` returns true if it has added what takes the node's place, and otherwise the node stays.
  // The result is the number of nodes that were replaced.
  size_t rewrite(c10::function_ref<bool(Node &)> visit);

  // These add a node. `name` is an operator of aten, such as add.Tensor.
  void add(Node node);
  Operand add_with_new_result(Node node, Optional<Fact> fact);
  Operand call(const std::string &name, std::vector<Operand> arguments, Optional<Fact> fact = {});
  // These also take the place of the node that is being visited, and return true.
  bool become(Node node);
  bool become(const std::string &name, std::vector<Operand> arguments);
  bool become_value(const Operand &with);

  Node node_for(const std::string &name, std::vector<Operand> arguments) const;
  Operand new_value(Optional<Fact> fact);
  void replace(size_t value, const Operand &with);

  // The node that made this, if it would give the same result were it run here. Otherwise null.
  const Node *producer(const Operand &operand) const;
  // The same, if nothing else reads the result.
  const Node *sole_producer(const Operand &operand) const;

  Optional<Fact> fact(const Operand &operand) const;
  size_t uses(const Operand &operand) const;
  // Each holds for all the values that may share memory with this one.
  bool is_written(const Operand &operand) const;
  bool is_returned(const Operand &operand) const;
  // Does it matter how it lies in memory, or that it has memory of its own?
  bool is_pinned(const Operand &operand) const;

  Draft &draft;

private:
  struct Notes {
    size_t uses = 1;
    int64_t last_writer = -1, made_at = -1;
    bool is_returned = false, is_pinned = false;
    const Node *producer = nullptr;
    Optional<Operand> replacement = {};
  };

  const Notes &notes(const Operand &operand) const;
  bool substitute(Operand &operand) const;
  void drop_unused_nodes();

  std::vector<Notes> notes_;
  std::deque<Node> added_;
  Node visited_; // only its names and results
  int64_t position_ = 0;
};

} // namespace atb::program::optimizing
