// Makes a graph ready to run.
#pragma once

#include "graph.h"

namespace atb::program {

struct MissingOperators : std::runtime_error {
  using runtime_error::runtime_error;
};

// Finds what each node calls. It fails with all the operators that this libtorch lacks, and with
// any that may use files or the network and is not allowed.
void link_graph(Graph &graph, const runtime::Strings &allowed);

// Has each value dropped at its last use. A graph that has been rewritten needs this again.
void plan_releases(Graph &graph);

// What a node may call that is no operator, by the last part of its target.
struct Builtin {
  std::string_view name;
  // A letter for each of its first arguments: g for a graph, o for an operator, and . for any
  // other.
  std::string_view form;
  void (*run)(const Node &, const Frame &, Stack &);
};

at::ArrayRef<Builtin> control_flow_builtins();
at::ArrayRef<Builtin> wrapper_builtins();

// wrappers.cpp. An error inside a model's vmap would leave this thread batching.
class VmapGuard {
public:
  VmapGuard();
  ~VmapGuard();
  VmapGuard(const VmapGuard &) = delete;
  VmapGuard &operator=(const VmapGuard &) = delete;

private:
  size_t depth_;
};

} // namespace atb::program
