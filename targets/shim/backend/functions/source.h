// The bytes that a loader reads, in a file or in memory. Every read is checked against their size.
// This needs no libtorch, so the readers over it can be fuzzed by themselves.
#pragma once

#include <cstdint>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>

namespace atb {

// For what is wrong inside a file. The loader that catches this adds the file's name.
template <class... Parts> [[noreturn]] void refuse_content(const Parts &...parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  throw std::invalid_argument(text.str());
}

// Only such text may reach a host as a string.
bool is_utf8(const std::string &text);

class Source {
public:
  // The memory must outlive this, and nothing that is loaded refers to it.
  Source(const void *data, size_t size);
  // Takes the descriptor over. With `map`, the file must never be changed in place.
  Source(int descriptor, uint64_t size, std::string path, bool map);
  ~Source();
  Source(const Source &) = delete;
  Source &operator=(const Source &) = delete;

  const std::string &name() const { return name_; }
  uint64_t size() const { return size_; }

  void require(uint64_t offset, uint64_t size) const;
  void read(uint64_t offset, void *into, uint64_t size) const;
  std::string text(uint64_t offset, uint64_t size) const;

  // As much as there is, up to `size` bytes.
  std::string head(uint64_t size) const { return text(0, std::min(size, size_)); }
  std::string tail(uint64_t size) const;

  // The whole file, or null. Writing to it does not reach the file.
  const std::shared_ptr<char> &mapping() const { return mapping_; }

private:
  const char *data_ = nullptr;
  int descriptor_ = -1;
  uint64_t size_;
  std::string name_;
  std::shared_ptr<char> mapping_;
};

// Reads a stretch of a source in small steps.
class Cursor {
public:
  Cursor(const Source &source, uint64_t offset, uint64_t size);

  uint64_t position() const { return position_; }
  uint64_t left() const { return end_ - position_; }

  uint8_t byte() {
    if (position_ - buffered_from_ >= buffer_.size())
      fill();
    return static_cast<uint8_t>(buffer_[position_++ - buffered_from_]);
  }
  uint64_t number(int bytes); // little-endian
  std::string take(uint64_t size);
  std::string line(); // without its end
  void skip(uint64_t size);

private:
  void fill();

  const Source &source_;
  uint64_t position_, end_, buffered_from_ = 0;
  std::string buffer_;
};

} // namespace atb
