// The readers of JSON: a safetensors header, and an index of shards.
#include "../../targets/shim/backend/parts/safetensors/header.h"
#include "../../targets/shim/backend/parts/safetensors/index.h"
#include "readers.h"

#include <filesystem>

namespace atb::fuzz {

// Its tensors fill its data exactly, and its header round-trips.
void read_safetensors(const Source &source) {
  using namespace safetensors;
  std::string start = source.head(kLengthBytes);
  uint64_t length =
      parse_length(reinterpret_cast<const unsigned char *>(start.data()), source.size());
  uint64_t data_size = source.size() - kLengthBytes - length, covered = 0;
  Header header = parse_header(source.text(kLengthBytes, length), data_size);
  for (const Entry &entry : header.entries) {
    require(entry.begin == covered && entry.end >= entry.begin);
    covered = entry.end;
  }
  require(covered == data_size);
  try {
    std::string printed = print_header(header);
    require(print_header(parse_header(printed.substr(kLengthBytes), data_size)) == printed);
  } catch (const std::invalid_argument &) {
    require(false);
  }
}

// No shard leaves the folder.
void read_index(const Source &source) {
  for (const auto &[shard, names] : safetensors::parse_index(source.head(source.size()))) {
    std::string path = (std::filesystem::path("/a/folder") / shard).lexically_normal();
    require(path.rfind("/a/folder/", 0) == 0 && is_utf8(shard) && !names.empty());
  }
}

} // namespace atb::fuzz
