#include "header.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>
#include <stdexcept>

namespace atb::safetensors {
namespace {

using nlohmann::json;

constexpr uint64_t kLongestHeader = 100000000; // the format's own limit
constexpr size_t kMostDimensions = 64;
constexpr char kMetadata[] = "__metadata__";

[[noreturn]] void refuse(const std::string &problem) {
  throw std::invalid_argument(problem);
}

std::vector<int64_t> sizes_in(const json &entry, const std::string &key) {
  if (!entry.contains(key) || !entry[key].is_array() || entry[key].size() > kMostDimensions)
    refuse("needs '" + key + "', a short list");
  std::vector<int64_t> sizes;
  for (const json &item : entry[key]) {
    if (!item.is_number_unsigned() || item.get<uint64_t>() > INT64_MAX)
      refuse("has something in '" + key + "' that is not a size");
    sizes.push_back(item.get<int64_t>());
  }
  return sizes;
}

Entry parse_entry(const std::string &name, const json &fields) {
  if (!fields.is_object() || !fields.contains("dtype") || !fields["dtype"].is_string())
    refuse("needs a 'dtype'");
  std::vector<int64_t> offsets = sizes_in(fields, "data_offsets");
  if (offsets.size() != 2 || offsets[0] > offsets[1])
    refuse("needs 'data_offsets' to be a beginning and an end");
  Entry entry{name, fields["dtype"], sizes_in(fields, "shape"), static_cast<uint64_t>(offsets[0]),
              static_cast<uint64_t>(offsets[1])};
  const Dtype *dtype = find_dtype(entry.dtype);
  if (!dtype)
    refuse("has the unknown dtype '" + entry.dtype + "'");
  uint64_t size = dtype->bits;
  bool is_empty = false;
  for (int64_t extent : entry.shape) {
    is_empty = is_empty || !extent;
    if (extent && size > INT64_MAX / static_cast<uint64_t>(extent))
      refuse("has a shape that is too large");
    size *= static_cast<uint64_t>(std::max<int64_t>(extent, 1));
  }
  if (!is_empty && size % 8)
    refuse("does not fill whole bytes");
  size /= 8;
  if ((is_empty ? 0 : size) != entry.end - entry.begin)
    refuse("has " + std::to_string(entry.end - entry.begin) + " bytes, but its shape needs " +
           std::to_string(is_empty ? 0 : size));
  return entry;
}

// Refuses deep nesting and repeated keys before any of the tree is built. The parser's own
// callback could do that, but takes time that is quadratic in the number of tensors.
class Screen : public nlohmann::json_sax<json> {
public:
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t &) override { return true; }
  bool string(string_t &) override { return true; }
  bool binary(binary_t &) override { return true; }
  bool start_object(size_t) override { return open(); }
  bool start_array(size_t) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t &name) override {
    if (!keys_.back().insert(name).second)
      refuse("the header has the key '" + name + "' twice");
    return true;
  }

  bool parse_error(size_t position, const std::string &, const json::exception &) override {
    refuse("the header is not valid JSON, at its byte " + std::to_string(position));
  }

private:
  bool open() {
    if (keys_.size() == 8)
      refuse("the header is nested too deeply");
    keys_.emplace_back();
    return true;
  }

  bool close() {
    keys_.pop_back();
    return true;
  }

  std::vector<std::set<std::string>> keys_;
};

void parse_metadata(const json &fields, Header &header) {
  if (!fields.is_object() && !fields.is_null())
    refuse("the metadata is not a map");
  for (const auto &item : fields.items()) {
    if (!item.value().is_string())
      refuse("the metadata '" + item.key() + "' is not a string");
    header.metadata[item.key()] = item.value();
  }
}

void check_coverage(std::vector<Entry> &entries, uint64_t data_size) {
  std::stable_sort(entries.begin(), entries.end(), [](const Entry &a, const Entry &b) {
    return std::tie(a.begin, a.end) < std::tie(b.begin, b.end);
  });
  uint64_t covered = 0;
  for (const Entry &entry : entries) {
    if (entry.begin != covered)
      refuse("tensor '" + entry.name +
             (entry.begin < covered ? "' overlaps another" : "' follows a gap"));
    if (entry.end > data_size)
      refuse("the file is truncated: tensor '" + entry.name + "' ends at byte " +
             std::to_string(entry.end) + " of " + std::to_string(data_size));
    covered = entry.end;
  }
  if (covered != data_size)
    refuse(std::to_string(data_size - covered) + " bytes at the end belong to no tensor");
}

} // namespace

const Dtype *find_dtype(const std::string &name) {
  for (const Dtype &dtype : kDtypes)
    if (name == dtype.name)
      return &dtype;
  return nullptr;
}

uint64_t parse_length(const unsigned char *bytes, uint64_t file_size) {
  if (file_size < kLengthBytes)
    refuse("the file is truncated: it is too short to have a header");
  uint64_t length = 0;
  for (uint64_t i = kLengthBytes; i--;)
    length = length << 8 | bytes[i];
  if (length > kLongestHeader && length <= file_size - kLengthBytes)
    refuse("its header has " + std::to_string(length) + " bytes, and the limit is 100 MB");
  if (length > kLongestHeader)
    refuse("this is not a safetensors file: it does not start with the length of a header");
  if (length > file_size - kLengthBytes)
    refuse("the file is truncated: it ends inside its header");
  return length;
}

Header parse_header(const std::string &text, uint64_t data_size) {
  Screen screen;
  json::sax_parse(text, &screen);
  const json root = json::parse(text);
  if (!root.is_object())
    refuse("the header is not a JSON object");
  Header header;
  for (const auto &item : root.items()) {
    if (item.key() == kMetadata) {
      parse_metadata(item.value(), header);
      continue;
    }
    try {
      header.entries.push_back(parse_entry(item.key(), item.value()));
    } catch (const std::invalid_argument &problem) {
      refuse("tensor '" + item.key() + "' " + problem.what());
    }
  }
  check_coverage(header.entries, data_size);
  return header;
}

std::string print_header(const Header &header) {
  json root = json::object();
  for (const Entry &entry : header.entries) {
    if (entry.name == kMetadata || root.contains(entry.name))
      refuse("the name '" + entry.name + "' is reserved, or given twice");
    if (entry.shape.size() > kMostDimensions)
      refuse("tensor '" + entry.name + "' has more than " + std::to_string(kMostDimensions) +
             " dimensions, which is the limit");
    root[entry.name] = {
        {"dtype", entry.dtype}, {"shape", entry.shape}, {"data_offsets", {entry.begin, entry.end}}};
  }
  if (!header.metadata.empty())
    root[kMetadata] = header.metadata;
  std::string text;
  try {
    text = root.dump();
  } catch (const json::exception &) {
    refuse("names and metadata must be UTF-8");
  }
  text.append((kLengthBytes - text.size() % kLengthBytes) % kLengthBytes, ' ');
  if (text.size() > kLongestHeader)
    refuse("the names and the metadata take more than " + std::to_string(kLongestHeader) +
           " bytes, which is the format's limit");
  std::string length;
  for (uint64_t i = 0; i < kLengthBytes; i++)
    length += static_cast<char>(uint64_t{text.size()} >> 8 * i);
  return length + text;
}

} // namespace atb::safetensors
