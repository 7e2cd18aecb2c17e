// A graph, with what a caller must give it and what it gives back.
#pragma once

#include "expression.h"
#include "graph.h"

namespace atb::program {

// An input or an output of the model.
struct Port {
  enum Kind : uint8_t { kTensor, kNumber, kFixed };

  std::string name;        // Python's, with dots into containers
  std::string placeholder; // the graph's
  size_t place = 0;        // among the graph's inputs or outputs
  Kind kind = kTensor;
  at::ScalarType dtype = at::kLong;
  Optional<c10::Device> device = {};            // if that is not the model's
  std::vector<Optional<Expression>> sizes = {}; // a number has one, for itself
  IValue fixed = {};
};

// A symbol, or else something about an input that a guard reads.
struct Variable {
  std::string name;
  Optional<size_t> input = {};
  std::string property = {};
  size_t dimension = 0;
};

// A tensor or an object that belongs to the model.
struct Member {
  enum Role : uint8_t { kParameter, kBuffer, kConstant };

  std::string name;
  Role role;
  IValue value;
  bool follows_device = true; // false for what a model on an accelerator keeps on the CPU
};

struct Program {
  Graph graph;
  std::vector<Port> inputs, outputs;
  std::vector<std::pair<size_t, size_t>> member_places; // a graph's input, and its member
  std::vector<std::pair<size_t, size_t>> write_backs; // a graph's output, and the input it replaces
  std::vector<Variable> variables;
  std::vector<Expression> guards; // each must hold
  bool changes_members = false;
};

// inputs.cpp. The values are in the order of the program's inputs.
void check_inputs(const Program &program, const Stack &values, c10::Device device);

// The graph's inputs, from the program's.
Stack graph_inputs(const Program &program, const std::vector<Member> &members, const Stack &values);

// text.cpp. Such as float32[s0, 4].
std::string type_text(const Program &program, const Port &port);

} // namespace atb::program
