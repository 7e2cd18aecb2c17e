// Which values of a graph may share memory, and which nodes may write to it.
#pragma once

#include "graph.h"

namespace atb::program {

// Control flow and the like, whose effects no schema tells.
bool is_builtin(const Node &node);

struct Effects {
  std::vector<size_t> written, aliased; // arguments, by value; the results may share the latter
};

Effects effects_of(const Node &node);

struct Aliasing {
  // For each value, one that stands for all those that may share its memory.
  std::vector<size_t> groups;
  // For each value, the last node that may write to that memory, or -1.
  std::vector<int64_t> last_writers;

  bool is_written(size_t value) const { return last_writers[value] >= 0; }
};

Aliasing find_aliasing(const Graph &graph);

} // namespace atb::program
