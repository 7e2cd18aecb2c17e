// The header of a NumPy .npy file. This needs no libtorch.
#pragma once

#include "archives.h"

namespace atb::weights {

constexpr std::string_view kNpySign = "\x93NUMPY";

// Of an array of records. A field of a field has a dotted name.
struct NpyField {
  std::string name, type;
  std::vector<int64_t> shape;
  int64_t bytes = 0;
};

struct NpyHeader {
  std::string type; // such as <f4; "records" for a structured one
  std::vector<NpyField> fields;
  bool has_objects = false; // so that a pickle follows
  bool is_column_major = false;
  std::vector<int64_t> shape;
};

// Leaves the reader at the data.
NpyHeader read_npy_header(MemberReader &reader);

// libtorch's name for one of NumPy's types, whether or not it has it: float32 for <f4. It is empty
// for what is not a number.
std::string dtype_of_numpy(const std::string &type);

} // namespace atb::weights
