// The header of a safetensors file. This part needs no libtorch, so it can be fuzzed by itself.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace atb::safetensors {

constexpr uint64_t kLengthBytes = 8; // the header's length comes first, little-endian

struct Dtype {
  const char *name;
  uint64_t bits;
  const char *in_libtorch; // by name, since a release may lack it
};

inline constexpr Dtype kDtypes[] = {{"BOOL", 8, "Bool"},
                                    {"U8", 8, "Byte"},
                                    {"I8", 8, "Char"},
                                    {"U16", 16, "UInt16"},
                                    {"I16", 16, "Short"},
                                    {"U32", 32, "UInt32"},
                                    {"I32", 32, "Int"},
                                    {"U64", 64, "UInt64"},
                                    {"I64", 64, "Long"},
                                    {"F16", 16, "Half"},
                                    {"BF16", 16, "BFloat16"},
                                    {"F32", 32, "Float"},
                                    {"F64", 64, "Double"},
                                    {"C64", 64, "ComplexFloat"},
                                    {"F8_E4M3", 8, "Float8_e4m3fn"},
                                    {"F8_E4M3FNUZ", 8, "Float8_e4m3fnuz"},
                                    {"F8_E5M2", 8, "Float8_e5m2"},
                                    {"F8_E5M2FNUZ", 8, "Float8_e5m2fnuz"},
                                    {"F8_E8M0", 8, "Float8_e8m0fnu"},
                                    {"F4", 4, "Float4_e2m1fn_x2"},
                                    {"F6_E2M3", 6, ""},
                                    {"F6_E3M2", 6, ""}};

// Null if the format has none of that name.
const Dtype *find_dtype(const std::string &name);

struct Entry {
  std::string name, dtype;
  std::vector<int64_t> shape;
  uint64_t begin, end; // in the data, which follows the header
};

struct Header {
  std::vector<Entry> entries; // in the order of their data
  std::map<std::string, std::string> metadata;
};

// These throw std::invalid_argument, saying what is wrong.
uint64_t parse_length(const unsigned char *bytes, uint64_t file_size);

// The entries that this returns fill `data_size` exactly, each with the bytes that its shape needs.
Header parse_header(const std::string &text, uint64_t data_size);

// The length and the header, padded so that the data is aligned.
std::string print_header(const Header &header);

} // namespace atb::safetensors
