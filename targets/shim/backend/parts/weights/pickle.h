// Reads a pickle of any protocol as data. Where Python would import a name or call it, this only
// notes the name and the arguments. It needs no libtorch.
#pragma once

#include "../../functions/source.h"

#include <deque>
#include <vector>

namespace atb::weights {

// A list may have millions of numbers, so a node is two words, and its text and items lie apart.
class Node {
public:
  enum Kind : uint8_t {
    kNone,
    kBool,
    kInteger,
    kFloat,
    kDigits, // of an integer outside the range of int64_t
    kString, // always UTF-8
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

  struct Body {
    std::string text;
    std::vector<Node *> items;
  };

  // Each of these is zero or empty for the kinds that do not have it.
  int64_t integer() const { return kind == kBool || kind == kInteger ? value.integer : 0; }
  double real() const { return kind == kFloat ? value.real : 0; }
  const std::string &text() const { return body().text; }
  const std::vector<Node *> &items() const { return body().items; }

  Kind kind = kNone;
  // Only such a node can be part of a cycle, or be reached twice unless it is a number or None.
  bool is_shared = false;
  union {
    int64_t integer;
    double real;
    Body *body;
  } value{};

private:
  const Body &body() const {
    static const Body &none = *new Body;
    return kind < kDigits ? none : *value.body;
  }
};

struct Pickle {
  std::deque<Node> nodes;
  std::deque<Node::Body> bodies;
  Node *root = nullptr;
  uint64_t size = 0; // in bytes
};

constexpr uint64_t kMostValues = 1 << 25;

bool has_too_many_values(Cursor in);

// Leaves the cursor just after the pickle.
Pickle read_pickle(Cursor &cursor);

} // namespace atb::weights
