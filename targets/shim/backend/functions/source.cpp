#include "source.h"

#include "../../system/files.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace atb {

bool is_utf8(const std::string &text) {
  constexpr uint32_t kLeast[] = {0, 0x80, 0x800, 0x10000};
  for (size_t i = 0; i < text.size();) {
    auto first = static_cast<uint8_t>(text[i++]);
    if (first < 0x80)
      continue;
    if (first < 0xc0 || first > 0xf4)
      return false;
    int more = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : 1;
    uint32_t code_point = first & (0x3f >> more);
    for (int j = 0; j < more; j++, i++) {
      if (static_cast<uint8_t>(text[i]) >> 6 != 2) // also at the end, where a string has a NUL
        return false;
      code_point = code_point << 6 | (text[i] & 0x3f);
    }
    if (code_point < kLeast[more] || code_point > 0x10ffff || code_point >> 11 == 0xd800 >> 11)
      return false;
  }
  return true;
}

Source::Source(const void *data, size_t size)
    : data_(static_cast<const char *>(data)), size_(size), name_("the data") {}

// A file system that cannot map is read as usual.
Source::Source(int descriptor, uint64_t size, std::string path, bool map)
    : descriptor_(descriptor), size_(size), name_(std::move(path)),
      mapping_(map ? system::map_file(descriptor, size) : nullptr) {}

Source::~Source() {
  if (descriptor_ >= 0)
    system::close_file(descriptor_);
}

void Source::require(uint64_t offset, uint64_t size) const {
  if (offset > size_ || size > size_ - offset)
    refuse_content("it is truncated: ", size, " bytes are needed at byte ", offset, " of ", size_);
}

void Source::read(uint64_t offset, void *into, uint64_t size) const {
  constexpr uint64_t kLongestRead = 1 << 30; // macOS refuses 2 GB
  require(offset, size);
  if (descriptor_ < 0) {
    std::copy_n(data_ + offset, size, static_cast<char *>(into));
    return;
  }
  for (uint64_t done = 0; done < size;) {
    int64_t count = system::read_at(descriptor_, offset + done, static_cast<char *>(into) + done,
                                    static_cast<uint32_t>(std::min(size - done, kLongestRead)));
    if (count > 0)
      done += static_cast<uint64_t>(count);
    else if (count == 0)
      refuse_content("it was truncated while it was being read");
    else
      throw std::runtime_error(name_ + ": " + std::generic_category().message(errno));
  }
}

std::string Source::text(uint64_t offset, uint64_t size) const {
  require(offset, size);
  std::string text(size, '\0');
  read(offset, text.data(), size);
  return text;
}

std::string Source::tail(uint64_t size) const {
  size = std::min(size, size_);
  return text(size_ - size, size);
}

Cursor::Cursor(const Source &source, uint64_t offset, uint64_t size)
    : source_(source), position_(offset), end_(offset + size) {
  source.require(offset, size);
}

void Cursor::fill() {
  constexpr uint64_t kStep = 16 << 10;
  if (!left())
    refuse_content("it is truncated at byte ", end_);
  buffer_ = source_.text(position_, std::min(left(), kStep));
  buffered_from_ = position_;
}

uint64_t Cursor::number(int bytes) {
  uint64_t value = 0;
  for (int i = 0; i < bytes; i++)
    value |= uint64_t{byte()} << 8 * i;
  return value;
}

std::string Cursor::take(uint64_t size) {
  uint64_t start = position_;
  skip(size);
  return position_ - buffered_from_ <= buffer_.size() ? buffer_.substr(start - buffered_from_, size)
                                                      : source_.text(start, size);
}

std::string Cursor::line() {
  std::string text;
  for (uint8_t next = byte(); next != '\n'; next = byte())
    text += static_cast<char>(next);
  return text;
}

void Cursor::skip(uint64_t size) {
  if (size > left())
    refuse_content("it is truncated: ", size, " bytes are needed at byte ", position_, " of ",
                   end_);
  position_ += size;
}

} // namespace atb
