#include "../weights/formats.h"
#include "operators.h"
#include "package.h"
#include "program.h"
#include "schema.h"

#include <ATen/core/function.h>
#include <torch/custom_class.h>

namespace atb::program {
namespace {

constexpr uint64_t kLongestDocument = 256 << 20;

std::vector<int64_t> sizes_in(const Json &list) {
  std::vector<int64_t> sizes;
  for (const Json &size : items_of(list))
    sizes.push_back(integer_of(field(size, "as_int")));
  return sizes;
}

// Only a C++ class that is registered already can be made, by its own __setstate__.
IValue restore_object(const std::string &bytes) {
  Source source(bytes.data(), bytes.size());
  weights::Archive archive = weights::read_zip(source);
  weights::Loading loading;
  loading.allow_for(source.size());
  std::string root =
      archive.names().empty() ? "" : archive.names()[0].substr(0, archive.names()[0].find('/'));
  IValue read = weights::load_torch_zip(source, archive, root + "/data", loading);
  auto part = [&](const char *key) {
    return read.isGenericDict() && read.toGenericDict().contains(key) ? read.toGenericDict().at(key)
                                                                      : IValue();
  };
  std::string name = part("__class__").isString() ? part("__class__").toStringRef() : "?";
  c10::ClassTypePtr type = torch::getCustomClass(name);
  torch::jit::Function *restore = type ? type->findMethod("__setstate__") : nullptr;
  if (!restore)
    refuse_content("it is a ", clipped(name),
                   ", which is not registered. If that is an extension's, load its library first");
  IValue object = c10::ivalue::Object::create(c10::StrongTypePtr(nullptr, type), 1);
  ForeignCode guard;
  (*restore)({object, converted(part("__state__"), restore->getSchema().arguments().at(1))});
  return object;
}

class Package {
public:
  explicit Package(const Source &source) : source_(source), archive_(weights::read_zip(source)) {
    const std::string sign = "/archive_format";
    for (const std::string &name : archive_.names())
      if (root_.empty() && weights::has_ending(name, sign))
        root_ = name.substr(0, name.size() - sign.size() + 1);
    if (text("archive_format") != "pt2")
      refuse_content("its archive_format is not pt2");
    is_big_endian_ = has("byteorder") && text("byteorder") == "big";
  }

  bool has(const std::string &name) const { return archive_.has(root_ + name); }

  std::string text(const std::string &name, uint64_t longest = kLongestDocument) const {
    const weights::Member &member = find(name);
    if (member.size > longest)
      refuse_content("its ", clipped(name), " is longer than the ", longest,
                     " bytes that it may have");
    return weights::MemberReader(source_, member).take(member.size);
  }

  // What lies between the two, in each name that has them.
  runtime::Strings names(const std::string &start, const std::string &end) const {
    runtime::Strings found;
    size_t before = root_.size() + start.size();
    for (const std::string &name : archive_.names())
      if (name.size() > before + end.size() && name.rfind(root_ + start, 0) == 0 &&
          weights::has_ending(name, end) && is_utf8(name))
        found.push_back(name.substr(before, name.size() - before - end.size()));
    return found;
  }

  // `folder` is weights or constants. Without `home`, all go to the device.
  std::vector<Member> members(const std::string &model, const std::string &folder,
                              Optional<c10::Device> home, c10::Device device) {
    if (has(c10::str("data/", folder, "/", model, ".pt")))
      refuse_content(
          "torch.export.save wrote it before PyTorch 2.9. Export it again with 2.9 or later");
    Json table =
        parse_json(text(c10::str("data/", folder, "/", model, "_", folder, "_config.json")));
    // The files are numbered in the order of the state dict.
    std::multimap<std::pair<size_t, std::string>, std::pair<std::string, const Json *>> in_order;
    for (const auto &entry : field(table, "config").items()) {
      const std::string &file = text_of(field(entry.value(), "path_name"));
      in_order.insert({{file.size(), file}, {entry.key(), &entry.value()}});
    }
    std::vector<Member> found;
    for (const auto &[file, entry] : in_order)
      try {
        found.push_back(read_member(entry.first, *entry.second,
                                    c10::str("data/", folder, "/", file.second), home, device));
        found.back().role = folder == "constants" ? Member::kConstant : found.back().role;
      } catch (const std::invalid_argument &problem) {
        refuse_content("'", clipped(entry.first), "': ", problem.what());
      }
    return found;
  }

private:
  const weights::Member &find(const std::string &name) const {
    if (!has(name))
      refuse_content("it lacks ", clipped(name));
    return archive_[root_ + name];
  }

  Member read_member(const std::string &name, const Json &entry, const std::string &file,
                     Optional<c10::Device> home, c10::Device device) {
    if (file.find("/custom_obj_") != std::string::npos && home)
      return {name, Member::kConstant, restore_object(text(file, UINT64_MAX))};
    if (flag_of(field(entry, "use_pickle")))
      refuse_content("it is an object of a Python class, such as a subclass of Tensor, which only "
                     "Python can run");
    const Json &meta = field(entry, "tensor_meta");
    if (layout_of(field(meta, "layout")) != at::kStrided)
      refuse_content("it is not a dense tensor");
    bool follows_device = !home || device_of(field(meta, "device")) == *home;
    bool is_parameter = flag_of(field(entry, "is_param"));
    // A tied tensor is one tensor under several names, so that it is trained once.
    Tensor &tensor = tensors_[file + view_key(meta)];
    if (!tensor.defined()) {
      tensor = view(file, meta, follows_device ? device : c10::kCPU);
      if (home && (tensor.is_floating_point() || tensor.is_complex()))
        tensor.set_requires_grad(is_parameter && flag_of(field(meta, "requires_grad")));
    }
    return {name, is_parameter ? Member::kParameter : Member::kBuffer, tensor, follows_device};
  }

  static std::string view_key(const Json &meta) {
    return c10::str(" ", integer_of(field(meta, "dtype")),
                    at::IntArrayRef(sizes_in(field(meta, "sizes"))),
                    at::IntArrayRef(sizes_in(field(meta, "strides"))),
                    integer_of(field(field(meta, "storage_offset"), "as_int")));
  }

  Tensor view(const std::string &file, const Json &meta, c10::Device device) {
    at::ScalarType dtype = dtype_of(field(meta, "dtype"));
    std::vector<int64_t> sizes = sizes_in(field(meta, "sizes"));
    weights::MemberReader reader(source_, find(file));
    if (!reader.left() && runtime::bytes_of_shape(sizes, dtype))
      refuse_content("it has no data, as when a model is exported from meta or fake tensors");
    at::Storage &storage = storages_[file];
    if (!storage)
      storage = weights::read_storage(reader, reader.left(), {dtype, device, is_big_endian_});
    return runtime::checked_view(
        storage, dtype,
        storage.nbytes() ? integer_of(field(field(meta, "storage_offset"), "as_int")) : 0, sizes,
        sizes_in(field(meta, "strides")));
  }

  const Source &source_;
  weights::Archive archive_;
  std::string root_;
  bool is_big_endian_ = false;
  std::map<std::string, at::Storage> storages_;
  std::map<std::string, Tensor> tensors_;
};

} // namespace

Documents read_documents(const Source &source, const std::string &name) {
  Package package(source);
  if (!package.has("models/" + name + ".json"))
    refuse_content("it has no model named '", name,
                   "'; it has: ", clipped(c10::Join(", ", package.names("models/", ".json"))));
  std::string samples = "data/sample_inputs/" + name + ".pt";
  Documents documents{package.text("models/" + name + ".json"),
                      package.has(samples) ? package.text(samples, UINT64_MAX) : ""};
  for (const std::string &extra : package.names("extra/", ""))
    documents.extra_files.emplace_back(extra, package.text("extra/" + extra));
  return documents;
}

std::vector<Member> read_members(const Source &source, const std::string &name, c10::Device home,
                                 c10::Device device) {
  Package package(source);
  std::vector<Member> members = package.members(name, "weights", home, device);
  for (Member &constant : package.members(name, "constants", home, device))
    members.push_back(std::move(constant));
  return members;
}

Dict<std::string, Tensor> weights_in(const Source &source, c10::Device device) {
  Package package(source);
  runtime::Strings models = package.names("models/", ".json");
  Dict<std::string, Tensor> found;
  for (const std::string &model : models)
    for (const Member &member : package.members(model, "weights", {}, device))
      found.emplace_back(models.size() > 1 ? model + "." + member.name : member.name,
                         member.value.toTensor());
  return found;
}

} // namespace atb::program
