// The members of zip and tar archives. A zip library would hide where a member's bytes lie, which
// mapping them and reading them with several threads both need. This needs no libtorch.
#pragma once

#include "../../functions/source.h"

#include <map>
#include <mutex>
#include <vector>

struct z_stream_s;

namespace atb::weights {

// One that these functions return lies inside its source.
struct Member {
  uint64_t offset = 0, size = 0;
  bool is_deflated = false;
  uint64_t deflated_size = 0;
  uint32_t checksum = 0; // 0 if none was written, as torch.save can be told
};

class Archive {
public:
  void add(const std::string &name, const Member &member);
  const std::vector<std::string> &names() const { return names_; }
  bool has(const std::string &name) const { return members_.count(name); }
  const Member &operator[](const std::string &name) const;

private:
  std::vector<std::string> names_; // in the archive's order
  std::map<std::string, Member> members_;
};

// Together, the members are no larger than deflate could make of the file.
Archive read_zip(const Source &source);
Archive read_tar(const Source &source);

// For an archive that another reader is to read, which compares no checksums.
void check_zip(const Source &source);

// Reads a member from its start. Its checksum is compared once all of it has been read.
class MemberReader {
public:
  MemberReader(const Source &source, const Member &member);

  const Source &source() const { return source_; }
  const Member &member() const { return member_; }
  uint64_t position() const { return position_; }
  uint64_t left() const { return member_.size - position_; }

  void read(char *into, uint64_t size);
  std::string take(uint64_t size);

  // Reads a part of a member that is not deflated, from `start` bytes after the position. Several
  // threads may do so at once, and `join_shares` then moves the position past all that they read.
  void read_share(uint64_t start, char *into, uint64_t size);
  void join_shares();

  // Reads what is left, for the checksum's sake.
  void finish();

private:
  void require(uint64_t size) const;
  void advance(uint64_t size);
  void inflate_into(char *into, unsigned size);

  const Source &source_;
  Member member_;
  uint64_t position_ = 0, consumed_ = 0;
  uint32_t checksum_ = 0;
  std::shared_ptr<z_stream_s> stream_;
  std::string input_;
  std::mutex mutex_;
  std::map<uint64_t, std::pair<uint64_t, uint32_t>> shares_; // by start: a size and a checksum
};

} // namespace atb::weights
