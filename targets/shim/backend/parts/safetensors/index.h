// The index of a sharded model. It is here because this is the part that has a JSON parser.
#pragma once

#include <map>
#include <set>
#include <string>

namespace atb::safetensors {

// The names of the tensors in each shard. No shard's name is absolute or has a "..".
using Index = std::map<std::string, std::set<std::string>>;

// Throws std::invalid_argument, saying what is wrong.
Index parse_index(const std::string &text);

} // namespace atb::safetensors
