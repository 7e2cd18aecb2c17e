#include "archives.h"

#include "literals.h"

#include <zlib.h>
#ifdef ATB_HAS_LIBDEFLATE
#include <libdeflate.h>
#endif

#include <algorithm>
#include <charconv>
#include <utility>

namespace atb::weights {
namespace {

constexpr uint64_t kEntrySign = 0x02014b50, kMemberSign = 0x04034b50, kWideEndSign = 0x06064b50,
                   kLocatorSign = 0x07064b50;
constexpr uint64_t kEndBytes = 22, kLocatorBytes = 20, kMemberHeaderBytes = 30;
constexpr uint64_t kWidened = 0xffffffff;     // the number is in the entry's zip64 field
constexpr uint64_t kBestRatio = 1032;         // of deflate
constexpr uint64_t kSummedAtOnce = 256 << 10; // so that it is still in the cache

uint32_t add_to_checksum(uint32_t checksum, const char *data, unsigned size) {
#ifdef ATB_HAS_LIBDEFLATE
  return libdeflate_crc32(checksum, data, size);
#else
  return static_cast<uint32_t>(crc32(checksum, reinterpret_cast<const Bytef *>(data), size));
#endif
}

struct Directory {
  uint64_t size, offset;
};

Directory find_directory(const Source &source) {
  std::string tail = source.tail(kEndBytes + 0xffff); // a comment may follow
  size_t found = tail.size() < kEndBytes ? std::string::npos
                                         : tail.rfind("PK\x05\x06", tail.size() - kEndBytes);
  if (found == std::string::npos)
    refuse_content("the zip archive is truncated");
  uint64_t end = source.size() - tail.size() + found;
  if (end >= kLocatorBytes) {
    Cursor locator(source, end - kLocatorBytes, kLocatorBytes);
    if (locator.number(4) == kLocatorSign) {
      locator.skip(4);
      Cursor wide(source, locator.number(8), 56);
      if (wide.number(4) != kWideEndSign)
        refuse_content("the end of the zip archive is damaged");
      wide.skip(36);
      return {wide.number(8), wide.number(8)};
    }
  }
  Cursor narrow(source, end + 12, 8);
  return {narrow.number(4), narrow.number(4)};
}

void widen(const std::string &extra, std::initializer_list<uint64_t *> numbers) {
  Source source(extra.data(), extra.size());
  for (Cursor fields(source, 0, extra.size()); fields.left() >= 4;) {
    uint64_t id = fields.number(2), size = fields.number(2);
    if (id == 1) {
      for (uint64_t *number : numbers)
        *number = *number == kWidened ? fields.number(8) : *number;
      return;
    }
    fields.skip(std::min(size, fields.left()));
  }
}

// A member's own header has a name and padding, whose lengths the directory does not give.
uint64_t skip_member_header(const Source &source, uint64_t offset, const std::string &name) {
  Cursor header(source, offset, kMemberHeaderBytes);
  if (header.number(4) != kMemberSign)
    refuse_content("'", name, "' is not where the zip archive says");
  header.skip(22);
  uint64_t name_size = header.number(2);
  return offset + kMemberHeaderBytes + name_size + header.number(2);
}

std::pair<std::string, Member> read_entry(const Source &source, Cursor &entries) {
  if (entries.number(4) != kEntrySign)
    refuse_content("the zip archive's list of names is damaged at byte ", entries.position() - 4);
  entries.skip(4);
  uint64_t flags = entries.number(2), method = entries.number(2);
  entries.skip(4);
  Member member;
  member.is_deflated = method == Z_DEFLATED;
  member.checksum = static_cast<uint32_t>(entries.number(4));
  member.deflated_size = entries.number(4);
  member.size = entries.number(4);
  uint64_t name_size = entries.number(2), extra_size = entries.number(2);
  uint64_t comment_size = entries.number(2);
  entries.skip(8);
  member.offset = entries.number(4);
  std::string name = as_utf8(entries.take(name_size));
  widen(entries.take(extra_size), {&member.size, &member.deflated_size, &member.offset});
  entries.skip(comment_size);

  if (flags & 1 || (method && !member.is_deflated))
    refuse_content("'", name, "' is encrypted, or compressed with something other than deflate");
  member.offset = skip_member_header(source, member.offset, name);
  source.require(member.offset, member.deflated_size);
  if (member.is_deflated ? member.size / kBestRatio > member.deflated_size
                         : member.size != member.deflated_size)
    refuse_content("'", name, "' cannot hold ", member.size, " bytes in ", member.deflated_size);
  return {name, member};
}

} // namespace

void Archive::add(const std::string &name, const Member &member) {
  if (!members_.emplace(name, member).second)
    refuse_content("the archive has '", name, "' twice");
  names_.push_back(name);
}

const Member &Archive::operator[](const std::string &name) const {
  auto found = members_.find(name);
  if (found == members_.end())
    refuse_content("the archive lacks '", name, "'");
  return found->second;
}

Archive read_zip(const Source &source) {
  Directory directory = find_directory(source);
  Archive archive;
  uint64_t total = 0;
  for (Cursor entries(source, directory.offset, directory.size); entries.left();) {
    auto [name, member] = read_entry(source, entries);
    if ((total += member.deflated_size) > source.size())
      refuse_content("the zip archive's members overlap");
    archive.add(name, member);
  }
  return archive;
}

void check_zip(const Source &source) {
  Archive archive = read_zip(source);
  for (const std::string &name : archive.names())
    try {
      MemberReader(source, archive[name]).finish();
    } catch (const std::invalid_argument &problem) {
      refuse_content("at '", name, "': ", problem.what());
    }
}

Archive read_tar(const Source &source) {
  constexpr uint64_t kBlock = 512;
  Archive archive;
  for (uint64_t offset = 0; offset + kBlock <= source.size();) {
    std::string header = source.text(offset, kBlock);
    if (!header[0])
      break;
    Member member{offset + kBlock};
    if (std::from_chars(&header[124], &header[136], member.size, 8).ec != std::errc())
      refuse_content("the tar archive is damaged at byte ", offset);
    source.require(member.offset, member.size);
    if (header[156] == '0') // a plain file
      archive.add(as_utf8(header.substr(0, std::min<size_t>(header.find('\0'), 100))), member);
    offset = member.offset + (member.size + kBlock - 1) / kBlock * kBlock;
  }
  return archive;
}

MemberReader::MemberReader(const Source &source, const Member &member)
    : source_(source), member_(member) {
  if (!member.is_deflated)
    return;
  stream_.reset(new z_stream{}, [](z_stream *stream) {
    inflateEnd(stream);
    delete stream;
  });
  if (inflateInit2(stream_.get(), -MAX_WBITS) != Z_OK)
    throw std::bad_alloc();
}

void MemberReader::require(uint64_t size) const {
  if (size > left())
    refuse_content("it is truncated: ", size, " bytes are needed, and ", left(), " are left");
}

void MemberReader::advance(uint64_t size) {
  position_ += size;
  if (!left() && member_.checksum && checksum_ != member_.checksum)
    refuse_content(stream_ ? "compressed data" : "its data", " is damaged: its checksum differs");
}

void MemberReader::read(char *into, uint64_t size) {
  require(size);
  if (!stream_) {
    read_share(0, into, size);
    return join_shares();
  }
  for (uint64_t done = 0; done < size; done += kSummedAtOnce)
    inflate_into(into + done, static_cast<unsigned>(std::min(size - done, kSummedAtOnce)));
  advance(size);
}

void MemberReader::read_share(uint64_t start, char *into, uint64_t size) {
  uint32_t checksum = 0;
  for (uint64_t done = 0; done < size; done += kSummedAtOnce) {
    auto count = static_cast<unsigned>(std::min(size - done, kSummedAtOnce));
    source_.read(member_.offset + position_ + start + done, into + done, count);
    if (member_.checksum)
      checksum = add_to_checksum(checksum, into + done, count);
  }
  std::lock_guard<std::mutex> guard(mutex_);
  shares_[start] = {size, checksum};
}

void MemberReader::join_shares() {
  for (const auto &[start, share] : std::exchange(shares_, {})) {
    checksum_ = static_cast<uint32_t>(
        crc32_combine(checksum_, share.second, static_cast<z_off_t>(share.first)));
    advance(share.first);
  }
}

void MemberReader::finish() {
  while (member_.checksum && left())
    take(std::min(left(), kSummedAtOnce));
}

std::string MemberReader::take(uint64_t size) {
  require(size);
  std::string text(size, '\0');
  read(text.data(), size);
  return text;
}

void MemberReader::inflate_into(char *into, unsigned size) {
  constexpr uint64_t kStep = 128 << 10;
  z_stream &stream = *stream_;
  stream.next_out = reinterpret_cast<Bytef *>(into);
  stream.avail_out = size;
  while (stream.avail_out) {
    if (!stream.avail_in) {
      input_ = source_.text(member_.offset + consumed_,
                            std::min(member_.deflated_size - consumed_, kStep));
      consumed_ += input_.size();
      stream.next_in = reinterpret_cast<Bytef *>(input_.data());
      stream.avail_in = static_cast<unsigned>(input_.size());
    }
    int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR)
      throw std::bad_alloc();
    if (status != Z_OK && (status != Z_STREAM_END || stream.avail_out))
      refuse_content("compressed data is damaged: ", stream.msg ? stream.msg : "it ends early");
  }
  checksum_ = add_to_checksum(checksum_, into, size);
}

} // namespace atb::weights
