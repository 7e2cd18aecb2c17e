// The header of a safetensors file. This part needs no libtorch, so it can be fuzzed by itself.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace atb::safetensors {

constexpr uint64_t kLengthBytes = 8; // the header's length comes first, little-endian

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
