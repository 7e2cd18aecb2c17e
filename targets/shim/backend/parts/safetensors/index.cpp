#include "index.h"

#include "../../../system/files.h"
#include "../../functions/source.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

namespace atb::safetensors {

Index parse_index(const std::string &text) {
  const auto root = nlohmann::json::parse(text, nullptr, false);
  if (root.is_discarded())
    refuse_content("it is not valid JSON; if it is the index of a model's shards, it is damaged");
  if (!root.is_object() || !root.contains("weight_map") || !root["weight_map"].is_object())
    refuse_content("it is JSON with no 'weight_map', so not the index of a model's shards");
  Index index;
  for (const auto &item : root["weight_map"].items()) {
    std::string name = item.value().is_string() ? item.value().get<std::string>() : "";
    std::filesystem::path shard = system::pure_path(name);
    if (name.empty() || name.find('\0') != std::string::npos)
      refuse_content("the shard of '", item.key(), "' is not the name of a file");
    if (shard.has_root_path() || std::count(shard.begin(), shard.end(), ".."))
      refuse_content("the shard '", name, "' is outside the index's folder");
    index[system::text_of(shard.lexically_normal())].insert(item.key());
  }
  return index;
}

} // namespace atb::safetensors
