// Writes torch.save's zip format, with only the opcodes and names that torch.load allows by
// default.
#include "save.h"

#include "../../../system/compiler.h"
#include "../../core/wide_integers.h"
#include "../../functions/files.h"
#include "../../functions/helpers.h"
#include "opcodes.h"
#include "storage_ids.h"
#include "values.h"
#include "weights.h"

#include <ATen/ops/empty.h>
#include <c10/core/GradMode.h>
#include <caffe2/serialize/inline_container.h>

#include <map>

namespace atb::weights {
namespace {

class Pickler {
public:
  std::string bytes;
  std::vector<at::Storage> storages; // a storage's key is its position

  explicit Pickler(const IValue &root) {
    op(Opcode::Protocol).number(2, 1).value(root).op(Opcode::Stop);
  }

private:
  template <class... Parts> [[noreturn]] void refuse(const Parts &...parts) const {
    fail(ATB_KIND_VALUE,
         c10::str("cannot save ", trail_.empty() ? "the value" : "'" + c10::Join(".", trail_) + "'",
                  ": ", parts...));
  }

  Pickler &op(Opcode code) { return number(static_cast<uint8_t>(code), 1); }

  Pickler &number(uint64_t value, int width) {
    for (int i = 0; i < width; i++)
      bytes += static_cast<char>(value >> 8 * i);
    return *this;
  }

  Pickler &integer(int64_t value) {
    auto bits = static_cast<uint64_t>(value);
    if (bits < 256)
      return op(Opcode::Int1).number(bits, 1);
    if (value == static_cast<int32_t>(value))
      return op(Opcode::Int4).number(bits, 4);
    return op(Opcode::Long1).number(8, 1).number(bits, 8);
  }

  Pickler &real(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return op(Opcode::Float).number(atb_swap_bytes(bits), 8);
  }

  Pickler &flag(bool value) { return op(value ? Opcode::True : Opcode::False); }

  Pickler &text(const std::string &value) {
    if (value.size() > UINT32_MAX || !is_utf8(value))
      refuse("a string must be UTF-8, and shorter than 4 GB");
    op(Opcode::String4).number(value.size(), 4).bytes += value;
    return *this;
  }

  Pickler &name(const std::string &module, const std::string &member) {
    op(Opcode::Name).bytes += module + "\n" + member + "\n";
    return *this;
  }

  // What is written between these two is the arguments.
  Pickler &call(const char *module, const char *function) {
    return name(module, function).op(Opcode::Mark);
  }
  Pickler &end_call() { return op(Opcode::Tuple).op(Opcode::Reduce); }

  Pickler &sizes(at::IntArrayRef values) {
    op(Opcode::Mark);
    for (int64_t each : values)
      integer(each);
    return op(Opcode::Tuple);
  }

  Pickler &value_at(std::string key, const IValue &item) {
    if (trail_.size() == 64)
      refuse("it is nested too deeply, or holds itself");
    trail_.push_back(std::move(key));
    value(item);
    trail_.pop_back();
    return *this;
  }

  Pickler &items(const Items &all) {
    op(Opcode::Mark);
    for (size_t i = 0; i < all.size(); i++)
      value_at(std::to_string(i), all[i]);
    return *this;
  }

  Pickler &dict(const c10::impl::GenericDict &entries) {
    op(Opcode::EmptyDict).op(Opcode::Mark);
    for (const auto &entry : entries)
      if (value(entry.key()); are_milestones(entries, entry.key(), entry.value()))
        call("collections", "Counter").value_at("milestones", entry.value()).end_call();
      else
        value_at(spell_key(entry.key()), entry.value());
    return op(Opcode::SetItems);
  }

  // Python's MultiStepLR needs a Counter there, and a host has only the one kind of dict.
  static bool are_milestones(const c10::impl::GenericDict &state, const IValue &key,
                             const IValue &item) {
    return key.isString() && key.toStringRef() == "milestones" && item.isGenericDict() &&
           state.contains("gamma") && state.contains("last_epoch");
  }

  Pickler &value(const IValue &any) {
    if (any.isNone())
      return op(Opcode::None);
    if (any.isTensor())
      return any.toTensor().defined() ? tensor(any.toTensor()) : op(Opcode::None);
    if (any.isBool())
      return flag(any.toBool());
    if (any.isInt())
      return integer(any.toInt());
    if (auto wide = wide_integer(any))
      return op(Opcode::Long1).number(9, 1).number(*wide, 8).number(0, 1);
    if (any.isDouble())
      return real(any.toDouble());
    if (any.isComplexDouble())
      return call("builtins", "complex")
          .real(any.toComplexDouble().real())
          .real(any.toComplexDouble().imag())
          .end_call();
    if (any.isString())
      return text(any.toStringRef());
    if (any.isDevice())
      return call("torch", "device").text(any.toDevice().str()).end_call();
    if (any.isList())
      return op(Opcode::EmptyList).items(Items(any)).op(Opcode::Appends);
    if (any.isTuple())
      return items(Items(any)).op(Opcode::Tuple);
    if (any.isGenericDict())
      return dict(any.toGenericDict());
    refuse("a checkpoint cannot hold a ", any.tagKind(),
           any.isGenerator() ? "; save its state" : "");
  }

  Pickler &tensor(const Tensor &given) {
    if (given.is_nested() || given.is_mkldnn())
      refuse("a nested or oneDNN tensor must be made plain first");
    if (given.layout() != at::kStrided)
      return sparse(given.detach());
    if (given.is_quantized())
      return quantized(given);
    std::string dtype = runtime::dtype_name(given.scalar_type());
    if (given.is_meta())
      return call("torch._utils", "_rebuild_meta_tensor_no_storage")
          .name("torch", dtype)
          .sizes(given.sizes())
          .sizes(given.strides())
          .flag(given.requires_grad())
          .end_call();
    bool has_class = storage_class_of(given.scalar_type());
    call("torch._utils", has_class ? "_rebuild_tensor_v2" : "_rebuild_tensor_v3");
    view(runtime::with_own_data(given)).flag(given.requires_grad()).no_hooks();
    return (has_class ? *this : name("torch", dtype)).end_call();
  }

  Pickler &no_hooks() { return call("collections", "OrderedDict").end_call(); }

  // Python refuses a storage that has two dtypes, so such a one is written once for each.
  Pickler &view(const Tensor &plain) {
    const at::Storage &storage = plain.storage();
    if (plain.numel() && !storage.data())
      refuse("the tensor's storage has no data");
    auto [place, is_new] =
        keys_.try_emplace({storage.unsafeGetStorageImpl(), plain.scalar_type()}, storages.size());
    if (is_new)
      storages.push_back(storage);
    const char *stem = storage_class_of(plain.scalar_type());
    op(Opcode::Mark).text("storage");
    stem ? name("torch", stem + std::string("Storage")) : name("torch.storage", "UntypedStorage");
    text(std::to_string(place->second)).text(plain.device().str());
    integer(static_cast<int64_t>(storage.nbytes() / (stem ? plain.itemsize() : 1)));
    op(Opcode::Tuple).op(Opcode::Persistent);
    return integer(plain.storage_offset()).sizes(plain.sizes()).sizes(plain.strides());
  }

  Pickler &quantized(const Tensor &given) {
    if (!storage_class_of(given.scalar_type()))
      refuse("a tensor of ", runtime::dtype_name(given.scalar_type()),
             " must be dequantized first");
    call("torch._utils", "_rebuild_qtensor").view(given).op(Opcode::Mark);
    if (given.qscheme() == at::kPerTensorAffine)
      name("torch", "per_tensor_affine").real(given.q_scale()).integer(given.q_zero_point());
    else
      name("torch", "per_channel_affine")
          .tensor(given.q_per_channel_scales())
          .tensor(given.q_per_channel_zero_points())
          .integer(given.q_per_channel_axis());
    return op(Opcode::Tuple).flag(false).no_hooks().end_call();
  }

  Pickler &sparse(const Tensor &given) {
    at::Layout layout = given.layout();
    bool by_rows = layout == at::kSparseCsr || layout == at::kSparseBsr;
    bool has_blocks = layout == at::kSparseBsr || layout == at::kSparseBsc;
    std::string form =
        layout == at::kSparse ? "coo" : c10::str(has_blocks ? "bs" : "cs", by_rows ? "r" : "c");
    call("torch._utils", "_rebuild_sparse_tensor");
    call("torch.serialization", "_get_layout")
        .text("torch.sparse_" + form)
        .end_call()
        .op(Opcode::Mark);
    if (layout == at::kSparse)
      tensor(given._indices()).tensor(given._values());
    else if (by_rows)
      tensor(given.crow_indices()).tensor(given.col_indices()).tensor(given.values());
    else
      tensor(given.ccol_indices()).tensor(given.row_indices()).tensor(given.values());
    call("torch", "Size").sizes(given.sizes()).end_call();
    if (layout == at::kSparse)
      flag(given.is_coalesced());
    return op(Opcode::Tuple).end_call();
  }

  std::map<std::pair<const c10::StorageImpl *, at::ScalarType>, size_t> keys_;
  std::vector<std::string> trail_;
};

// Whatever saves must load, so the reader has the last word on its own limits. It is given the
// storages themselves, and copies none.
void refuse_unless_readable(const Pickler &pickler) try {
  Source source(pickler.bytes.data(), pickler.bytes.size());
  Cursor cursor(source, 0, source.size());
  Pickle pickle = read_pickle(cursor);
  Loading loading;
  uint64_t size = source.size();
  for (const at::Storage &storage : pickler.storages)
    size += storage.nbytes();
  loading.allow_for(size);
  value_of(pickle, loading, [&](const Node &node) -> IValue {
    StorageId id = parse_storage_id(node).value();
    return runtime::checked_view(pickler.storages[std::stoul(id.key)], id.dtype, 0, {id.count},
                                 {1});
  });
} catch (const std::invalid_argument &problem) {
  fail(ATB_KIND_VALUE, c10::str("cannot save what would not load: ", problem.what()));
}

Records records_of(const Pickler &pickler) {
  Records records{{"data.pkl", pickler.bytes}, {"byteorder", "little"}};
  for (size_t i = 0; i < pickler.storages.size(); i++)
    records.push_back({"data/" + std::to_string(i), "", pickler.storages[i]});
  return records;
}

// `write` returns false on an error, and sets errno.
bool write_records(const Records &records, const std::function<bool(const void *, size_t)> &write) {
  // The writer's destructor writes too, and must not throw. So it never learns of a failure.
  int error = 0;
  caffe2::serialize::PyTorchStreamWriter archive([&](const void *data, size_t size) {
    if (!error && size && !write(data, size))
      error = errno;
    return size;
  });
  for (auto record = records.begin(); !error && record != records.end(); ++record) {
    at::Storage storage = record->storage;
    if (storage && !storage.device().is_cpu()) // one at a time
      storage = at::empty({0}, at::dtype(at::kByte).device(storage.device()))
                    .set_(storage)
                    .cpu()
                    .storage();
    if (storage)
      archive.writeRecord(record->name, storage.data(), storage.data() ? storage.nbytes() : 0);
    else
      archive.writeRecord(record->name, record->text.data(), record->text.size());
  }
  archive.writeEndOfFile();
  errno = error;
  return !error;
}

} // namespace

void save_archive(const std::string &path, const Records &records) {
  replace_file(path, [&](FILE *file) {
    return write_records(records, [&](const void *data, size_t size) {
      return fwrite(data, 1, size, file) == size;
    });
  });
}

std::string checkpoint_bytes(const IValue &value) {
  c10::NoGradGuard no_grad;
  std::string bytes;
  write_records(records_of(Pickler(value)), [&](const void *data, size_t size) {
    bytes.append(static_cast<const char *>(data), size);
    return true;
  });
  return bytes;
}

} // namespace atb::weights

namespace atb::runtime {

void save_checkpoint(const std::string &path, const c10::IValue &value) {
  c10::NoGradGuard no_grad;
  refuse_misleading_name(path, FileKind::Weights);
  weights::Pickler pickler(value);
  weights::refuse_unless_readable(pickler);
  weights::save_archive(path, weights::records_of(pickler));
}

} // namespace atb::runtime
