// The three containers that torch.save has had: zip, pickles in a row, and at first tar.
#include "formats.h"
#include "storage_ids.h"
#include "values.h"

namespace atb::weights {
namespace {

// The older formats also give a module's class by a persistent id, to keep its source code there.
std::string class_in(const Node &id, size_t index) {
  constexpr size_t kLongestName = 256;
  const Node *name = index < id.items().size() ? id.items()[index] : nullptr;
  return name && name->kind == Node::kName && name->text().size() <= kLongestName ? name->text()
                                                                                  : "?";
}

// Reads each storage once, when it is first named, so that tensors share what they shared.
class Storages {
public:
  using Find = std::function<Member(const std::string &key)>;

  Storages(const Source &source, const Loading &loading, Find find)
      : source_(source), loading_(loading), find_(std::move(find)) {}

  IValue resolve(const Node &node) {
    auto id = parse_storage_id(node);
    if (!id)
      return class_in(node, 1);
    Tensor whole = load(*id);
    if (id->view_count < 0)
      return whole;
    return runtime::checked_view(whole.storage(), id->dtype, id->view_offset, {id->view_count},
                                 {1});
  }

  Tensor load(const StorageId &id) {
    Tensor &whole = loaded_[id.key];
    uint64_t size = runtime::bytes_of_shape({id.count}, id.dtype);
    if (!whole.defined() || (!size && !whole.numel())) {
      MemberReader reader(source_, find_(id.key));
      if (reader.left() < size)
        refuse_content("the storage '", id.key, "' has ", reader.left(), " bytes, and its ",
                       id.count, " elements need ", size);
      whole = runtime::dense_view(
          read_storage(reader, size, {id.dtype, loading_.device, loading_.is_big_endian}), id.dtype,
          {id.count});
    }
    if (whole.scalar_type() != id.dtype || whole.numel() != id.count)
      refuse_content("the storage '", id.key, "' is described in two ways");
    return whole;
  }

private:
  const Source &source_;
  const Loading &loading_;
  Find find_;
  std::map<std::string, Tensor> loaded_;
};

IValue value_with(Pickle &pickle, Loading &loading, Storages storages) {
  return value_of(pickle, loading, [&](const Node &id) { return storages.resolve(id); });
}

IValue plain_value(Pickle pickle, Loading &loading) {
  return value_of(pickle, loading, [](const Node &) -> IValue {
    refuse_content("it refers to data outside it. If it is the data.pkl of an unpacked archive, "
                   "load the archive");
  });
}

Pickle read_member(const Source &source, const Member &member) {
  if (!member.is_deflated) {
    MemberReader(source, member).finish();
    Cursor cursor(source, member.offset, member.size);
    return read_pickle(cursor);
  }
  std::string text = MemberReader(source, member).take(member.size);
  Pickle pickle = read_member(Source(text.data(), text.size()), {0, text.size()});
  pickle.size = member.deflated_size; // what it may expand to goes by this
  return pickle;
}

// In both older formats, a storage is its number of elements and then those.
Member skip_storage(Cursor &cursor, at::ScalarType dtype) {
  uint64_t size = runtime::bytes_of_shape({static_cast<int64_t>(cursor.number(8))}, dtype);
  Member member{cursor.position(), size};
  cursor.skip(size);
  return member;
}

// After the value comes a list of keys, and then their storages. Only the value tells their dtypes.
Archive find_legacy_storages(Cursor &cursor, const Pickle &pickle) {
  std::map<std::string, at::ScalarType> dtypes;
  for (const Node &node : pickle.nodes)
    if (node.kind == Node::kPersistent)
      if (auto id = parse_storage_id(*node.items()[0]))
        dtypes.emplace(id->key, id->dtype);
  Archive storages;
  Pickle keys = read_pickle(cursor);
  if (keys.root->kind != Node::kList)
    refuse_content("the list of its storages is missing");
  for (const Node *key : keys.root->items()) {
    if (!dtypes.count(key->text()))
      refuse_content("no tensor describes the storage '", key->text().substr(0, 64), "'");
    storages.add(key->text(), skip_storage(cursor, dtypes[key->text()]));
  }
  return storages;
}

// The tar format lists its storages and its tensors in members of their own, by number.
class TarTensors {
public:
  TarTensors(const Source &source, const Archive &archive, Loading &loading)
      : source_(source), loading_(loading) {
    read_storages({source, archive["storages"].offset, archive["storages"].size});
    read_tensors({source, archive["tensors"].offset, archive["tensors"].size});
  }

  const Tensor &operator[](const std::string &key) const {
    auto found = tensors_.find(key);
    if (found == tensors_.end())
      refuse_content("it lacks the tensor or storage '", key.substr(0, 64), "'");
    return found->second;
  }

private:
  IValue next(Cursor &cursor) { return plain_value(read_pickle(cursor), loading_); }

  void read_storages(Cursor cursor) {
    for (int64_t count = read_pickle(cursor).root->integer(); count > 0; count--) {
      Items entry(next(cursor)); // its key, its device and its class
      at::ScalarType dtype = dtype_of_class(entry.text(2));
      Member data = skip_storage(cursor, dtype);
      tensors_[std::to_string(entry.integer(0))] = runtime::dense_view(
          runtime::load_storage(source_, data.offset, data.size, {dtype, loading_.device}), dtype,
          {static_cast<int64_t>(data.size / c10::elementSize(dtype))});
    }
    Items views(next(cursor));
    for (size_t i = 0; i < views.size(); i++) {
      Items view(views[i]);
      add_view(view, view.integer(2), {view.integer(3)}, {1});
    }
  }

  void read_tensors(Cursor cursor) {
    for (int64_t count = read_pickle(cursor).root->integer(); count > 0; count--) {
      Items entry(next(cursor));
      uint64_t rank = cursor.number(8) & 0xffffffff;
      std::vector<int64_t> numbers; // the shape, the strides and the offset
      while (numbers.size() < 2 * rank + 1)
        numbers.push_back(static_cast<int64_t>(cursor.number(8)));
      at::IntArrayRef all(numbers);
      // Tensors of that time had at least one dimension, unless they were empty.
      if (rank)
        add_view(entry, all.back(), all.slice(0, rank), all.slice(rank, rank));
      else
        add_view(entry, 0, {0}, {1});
    }
  }

  // The entry starts with its own key and its storage's.
  void add_view(const Items &entry, int64_t offset, at::IntArrayRef shape,
                at::IntArrayRef strides) {
    Tensor base = (*this)[std::to_string(entry.integer(1))];
    tensors_[std::to_string(entry.integer(0))] =
        view_inside(base, base.scalar_type(), offset, shape, strides);
  }

  const Source &source_;
  Loading &loading_;
  std::map<std::string, Tensor> tensors_;
};

} // namespace

IValue load_pickle(const Source &source, Loading &loading) {
  constexpr char kLegacySign[] = "119547037146038801333356";
  constexpr int64_t kLegacyVersion = 1001;
  Cursor cursor(source, 0, source.size());
  Pickle first = read_pickle(cursor);
  if (first.root->text() != kLegacySign)
    return plain_value(std::move(first), loading);
  if (int64_t version = read_pickle(cursor).root->integer(); version != kLegacyVersion)
    refuse_content("its format is version ", version, ", and only ", kLegacyVersion, " is known");
  read_pickle(cursor); // about the machine, though the data is little-endian on any
  Pickle pickle = read_pickle(cursor);
  Archive storages = find_legacy_storages(cursor, pickle);
  return value_with(pickle, loading,
                    {source, loading, [&](const std::string &key) { return storages[key]; }});
}

IValue load_plain_pickle(MemberReader &reader, Loading &loading) {
  std::string text = reader.take(reader.left());
  Pickle pickle = read_member(Source(text.data(), text.size()), {0, text.size()});
  pickle.size = std::min(pickle.size, reader.source().size());
  std::string().swap(text);
  return plain_value(std::move(pickle), loading);
}

IValue load_torch_zip(const Source &source, const Archive &archive, const std::string &pickle_name,
                      Loading &loading) {
  std::string order = pickle_name.substr(0, pickle_name.find('/')) + "/byteorder";
  loading.is_big_endian = archive.has(order) && archive[order].size == 3 &&
                          MemberReader(source, archive[order]).take(3) == "big";
  Pickle pickle = read_member(source, archive[pickle_name + ".pkl"]);
  return value_with(pickle, loading, {source, loading, [&](const std::string &key) {
                                        return archive[pickle_name + "/" + key];
                                      }});
}

IValue load_torch_tar(const Source &source, Loading &loading) {
  Archive archive = read_tar(source);
  if (!archive.has("pickle") || !archive.has("storages") || !archive.has("tensors"))
    refuse_content("it is a tar archive that torch.save did not write; unpack it first");
  TarTensors tensors(source, archive, loading);
  Pickle pickle = read_member(source, archive["pickle"]);
  return value_of(pickle, loading, [&](const Node &id) -> IValue {
    if (id.kind == Node::kTuple)
      return class_in(id, 0);
    return tensors[id.kind == Node::kInteger ? std::to_string(id.integer()) : id.text()];
  });
}

} // namespace atb::weights
