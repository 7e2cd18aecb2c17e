// From a tape to the JSON of torch.export. The model is then read from that, as from any file.
#pragma once

#include "../package.h"
#include "../program.h"
#include "../schema.h"
#include "fitting.h"
#include "sizes.h"

namespace atb::program {

// The descriptions of a graph's values, by name.
// NOLINTNEXTLINE(bugprone-exception-escape): the checker misreads the move of a Json
struct Described {
  const char *table; // the graph's key for values of this kind
  Json meta;
};

// A node, with the names of the values that it reads and defines.
struct Line {
  Json node;
  runtime::Strings reads, defines;
  atb_modes modes;
};

struct Listing {
  runtime::Strings inputs, outputs;
  std::vector<Line> lines;
  std::map<std::string, Described> values;

  // The value, as an argument or a result.
  Json argument(const std::string &name) const;
};

// write_nodes.cpp. The listing has the graph's inputs already, and `names` has theirs by value.
// Those in `fresh` are made anew by each run.
void write_nodes(const Tape &tape, const Fits &fits, const std::vector<size_t> &fresh,
                 runtime::Strings names, Listing &listing);
Json meta_of(const TapeValue &value, bool requires_grad = false);
Json node_of(const std::string &target, const std::string &name, Json inputs, Json outputs);
Json node_input(const std::string &name, Json argument, bool is_keyword = false);

// write_graph.cpp. The calls that had a mode of their own go into subgraphs.
Json write_graph(const Listing &listing);

// write_program.cpp. `other` is another run. The symbols in `never_one` may not be 1.
// Python writes names into source code, so this leaves only letters, digits, underscores and dots.
std::string python_name(const std::string &name);
struct Written {
  Json document;
  std::vector<Member> members;
};
Written write_program(const Tape &tape, const Tape &other, const Fits &fits,
                      const DynamicSizes &sizes, const std::vector<size_t> &never_one);

} // namespace atb::program
