// The members of zip and tar archives. A zip library would hide where a member's bytes lie, which
// mapping them and reading them with several threads both need. This needs no libtorch.
#pragma once

#include "../../functions/source.h"

#include <map>
#include <vector>

struct z_stream_s;

namespace atb::weights {

// One that these functions return lies inside its source.
struct Member {
  uint64_t offset = 0, size = 0;
  bool is_deflated = false;
  uint64_t deflated_size = 0;
  uint32_t checksum = 0;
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

// Reads a member from its start. A deflated one's checksum is compared when its end is reached.
class MemberReader {
public:
  MemberReader(const Source &source, const Member &member);

  const Source &source() const { return source_; }
  const Member &member() const { return member_; }
  uint64_t position() const { return position_; }
  uint64_t left() const { return member_.size - position_; }

  void read(char *into, uint64_t size);
  std::string take(uint64_t size);

private:
  void require(uint64_t size) const;
  void inflate_into(char *into, unsigned size);

  const Source &source_;
  Member member_;
  uint64_t position_ = 0, consumed_ = 0;
  uint32_t checksum_ = 0;
  std::shared_ptr<z_stream_s> stream_;
  std::string input_;
};

} // namespace atb::weights
