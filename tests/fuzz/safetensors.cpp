// A file is refused, or its tensors fill its data exactly and its header round-trips.
#include "../../targets/c/runtime/backend/parts/safetensors/header.h"

#include <cstdlib>
#include <stdexcept>

using namespace atb::safetensors;

static void require(bool condition) {
  if (!condition)
    abort();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Header header;
  uint64_t data_size = 0;
  try {
    uint64_t length = parse_length(data, size);
    data_size = size - kLengthBytes - length;
    header = parse_header({reinterpret_cast<const char *>(data) + kLengthBytes, length}, data_size);
  } catch (const std::invalid_argument &) {
    return 0;
  }
  uint64_t covered = 0;
  for (const Entry &entry : header.entries) {
    require(entry.begin == covered && entry.end >= entry.begin);
    covered = entry.end;
  }
  require(covered == data_size);
  std::string printed = print_header(header);
  require(print_header(parse_header(printed.substr(kLengthBytes), data_size)) == printed);
  return 0;
}
