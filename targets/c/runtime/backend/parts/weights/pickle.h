// Reads a pickle of any protocol as data. Where Python would import a name or call it, this only
// notes the name and the arguments. It needs no libtorch.
#pragma once

#include "../../functions/source.h"

#include <deque>
#include <vector>

namespace atb::weights {

struct Node {
  enum Kind : uint8_t {
    kNone,
    kBool,
    kInteger,
    kFloat,
    kString, // always UTF-8; also the digits of an integer that 64 bits cannot hold
    kBytes,
    kName, // such as collections.OrderedDict
    kList, // or a set
    kTuple,
    kDict,       // keys and values by turns
    kPersistent, // its one item names something outside the pickle
    kObject,     // its items are the Parts
  };
  // All but the first two may be null.
  enum Part : uint8_t { kMaker, kArguments, kKeywords, kState, kAppended, kEntries, kPartCount };

  Kind kind = kNone;
  bool is_shared = false; // only such a node can be reached twice, or be part of a cycle
  int64_t integer = 0;
  double real = 0;
  std::string text;
  std::vector<Node *> items;
};

struct Pickle {
  std::deque<Node> nodes;
  Node *root = nullptr;
  uint64_t size = 0; // in bytes
};

constexpr uint64_t kMostValues = 1 << 25;

// Leaves the cursor just after the pickle.
Pickle read_pickle(Cursor &cursor);

} // namespace atb::weights
