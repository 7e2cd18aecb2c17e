// The readers of pickles, archives and NumPy's headers.
#include "../../targets/shim/backend/parts/weights/npy.h"
#include "../../targets/shim/backend/parts/weights/pickle.h"
#include "readers.h"

#include <set>

namespace atb::fuzz {

// The nodes are as pickle.h says, since what converts them checks none of this again.
void read_pickle(const Source &source) {
  using weights::Node;
  Cursor cursor(source, 0, source.size());
  weights::Pickle pickle = weights::read_pickle(cursor);
  std::set<const Node *> seen{pickle.root};
  for (const Node &node : pickle.nodes) {
    require((node.kind != Node::kString && node.kind != Node::kName) || is_utf8(node.text()));
    require(node.kind != Node::kDict || node.items().size() % 2 == 0);
    require(node.kind != Node::kPersistent || node.items().size() == 1);
    require(node.kind != Node::kObject ||
            (node.items().size() == Node::kPartCount && node.items()[Node::kMaker] &&
             node.items()[Node::kArguments]->kind == Node::kTuple));
    for (const Node *item : node.items())
      require(item ? item->is_shared || item->kind < Node::kDigits || seen.insert(item).second
                   : node.kind == Node::kObject);
  }
}

// Every member lies inside the file, and gives as many bytes as it says or is refused.
void read_archive(const Source &source) {
  weights::Archive archive =
      source.head(2) == "PK" ? weights::read_zip(source) : weights::read_tar(source);
  for (const std::string &name : archive.names()) {
    const weights::Member &member = archive[name];
    uint64_t stored = member.is_deflated ? member.deflated_size : member.size;
    require(is_utf8(name) && member.offset <= source.size() &&
            stored <= source.size() - member.offset);
    require(weights::MemberReader(source, member).take(member.size).size() == member.size);
  }
}

void read_npy(const Source &source) {
  weights::MemberReader reader(source, {0, source.size()});
  weights::NpyHeader header = weights::read_npy_header(reader);
  require(is_utf8(header.type) && reader.position() <= source.size());
  require(weights::dtype_of_numpy(header.type).empty() || header.type.size() <= 4);
  for (int64_t extent : header.shape)
    require(extent >= 0);
}

} // namespace atb::fuzz
