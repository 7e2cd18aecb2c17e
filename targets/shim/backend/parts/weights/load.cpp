// The loaders, which choose a reader by a file's content.
#include "../../functions/files.h"
#include "../export/package.h"
#include "../safetensors/index.h"
#include "../safetensors/safetensors.h"
#include "formats.h"
#include "npy.h"
#include "weights.h"

#include <filesystem>

namespace atb::weights {
namespace {

using Named = Dict<std::string, Tensor>;

IValue as_value(const Named &tensors) {
  Loading loading;
  auto dict = new_dict();
  for (const auto &[name, tensor] : tensors)
    loading.insert(dict, name, tensor);
  return dict;
}

#ifdef ATB_WITHOUT_SAFETENSORS
[[noreturn]] void refuse_without_json(const Source &source) {
  fail(ATB_KIND_NOT_IMPLEMENTED, source.name() + " needs a shim built with -Dsafetensors=enabled");
}

Named read_safetensors(const Source &source, c10::Device) {
  refuse_without_json(source);
}

safetensors::Index read_index(const Source &source) {
  refuse_without_json(source);
}
#else
Named read_safetensors(const Source &source, c10::Device device) {
  return runtime::safetensors_in(source, device);
}

safetensors::Index read_index(const Source &source) {
  constexpr uint64_t kLongestIndex = 100000000;
  try {
    if (source.size() > kLongestIndex)
      refuse_content("it is JSON, and longer than the ", kLongestIndex,
                     " bytes that an index may have");
    return safetensors::parse_index(source.head(kLongestIndex));
  } catch (const std::invalid_argument &problem) {
    fail(ATB_KIND_RUNTIME, source.name() + ": " + problem.what());
  }
}
#endif

#ifdef ATB_WITHOUT_EXPORT
Named read_program_weights(const Source &source, c10::Device) {
  fail(ATB_KIND_NOT_IMPLEMENTED, source.name() + " needs a shim built with -Dexport=enabled");
}
#else
Named read_program_weights(const Source &source, c10::Device device) {
  return program::weights_in(source, device);
}
#endif

IValue load_zip(const Source &source, Loading &loading) {
  Archive archive = read_zip(source);
  const auto &names = archive.names();
  for (const std::string &name : names)
    loading.bytes_to_walk += archive[name].size;
  std::string root = names.empty() ? "" : names[0].substr(0, names[0].find('/'));
  if (!archive.has(root + "/data.pkl")) {
    if (kind_of_file(source) == FileKind::ExportedProgram)
      return as_value(read_program_weights(source, loading.device));
    auto is_array = [](const std::string &name) { return has_ending(name, ".npy"); };
    if (!names.empty() && std::none_of(names.begin(), names.end(), is_array))
      refuse_content("it is a zip archive that neither torch.save nor NumPy wrote");
    return load_npz(source, archive, loading);
  }
  IValue value = load_torch_zip(source, archive, root + "/data", loading);
  // Freezing turns a TorchScript module's weights into constants.
  if (archive.has(root + "/constants/0") && !archive.has(root + "/data/0")) {
    auto constants = new_dict();
    constants.insert("constants", load_torch_zip(source, archive, root + "/constants", loading));
    return constants;
  }
  return value;
}

// A pickle's first value may be an object: c, and then its module and its maker, each on a line.
bool starts_with_a_global(const std::string &head) {
  auto is_in_name = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '.'; };
  auto next = head.begin();
  for (int line = 0; line < 2; line++, next++)
    if (next = std::find_if_not(next, head.end(), is_in_name); next == head.end() || *next != '\n')
      return false;
  return head[0] == 'c';
}

IValue load_value(const Source &source, Loading &loading) {
  loading.allow_for(source.size());
  std::string head = source.head(512);
  auto starts_with = [&](std::string_view sign) { return head.compare(0, sign.size(), sign) == 0; };
  if (is_safetensors(head))
    return as_value(read_safetensors(source, loading.device));
  if (starts_with("PK\x03\x04") || starts_with("PK\x05\x06"))
    return load_zip(source, loading);
  if (starts_with(kNpySign))
    return load_npy(source, loading);
  // Before protocol 2, a pickle has no sign, and starts with its first value.
  if (starts_with("\x80"))
    return load_pickle(source, loading);
  if (is_tar(head))
    return load_torch_tar(source, loading);
  if (starts_with("L1195") || head.find_first_of("(}]") == 0 || starts_with_a_global(head))
    return load_pickle(source, loading);
  refuse_content("it is not a file of weights: not safetensors, nor from torch.save or NumPy");
}

IValue checkpoint_in(const Source &source, c10::Device device) {
  Loading loading{device};
  return reading(source, FileKind::Weights, [&] { return load_value(source, loading); });
}

Named tensors_in(const Source &source, c10::Device device) {
  Loading loading{device};
  return reading(source, FileKind::Weights,
                 [&] { return name_tensors(load_value(source, loading), loading); });
}

// A shard may be a link to anywhere, as in the hub's cache, but a folder on the way may not.
std::string path_of_shard(const std::string &index, const std::string &shard) {
  size_t name_bytes = system::text_of(system::pure_path(index).filename()).size();
  std::string folder = index.substr(0, index.size() - std::min(name_bytes, index.size()));
  for (size_t end = shard.find('/'); end != std::string::npos; end = shard.find('/', end + 1))
    if (std::error_code error; is_symlink(system::path_of(folder + shard.substr(0, end)), error))
      fail(ATB_KIND_RUNTIME, c10::str(index, ": the shard '", shard,
                                      "' is behind a link, and may be outside the index's folder"));
  return folder + shard;
}

Named load_shards(const Source &index, c10::Device device, MapFile map) {
  Named all;
  for (auto &[shard, wanted] : read_index(index)) {
    std::string path = path_of_shard(index.name(), shard);
    for (auto &entry : tensors_in(open_source(path, map), device))
      if (wanted.erase(entry.first))
        all.push_back(std::move(entry));
    if (!wanted.empty())
      fail(ATB_KIND_RUNTIME,
           c10::str(path, " lacks '", *wanted.begin(), "', which ", index.name(), " puts there"));
  }
  return all;
}

Source open_weights(const std::string &path, MapFile map) {
  return open_source(is_directory(status_of(path)) ? weights_in_folder(path) : path, map);
}

bool is_index(const Source &source) {
  return is_json_object(source.head(512));
}

Named tensors_at(const std::string &path, c10::Device device, MapFile map) {
  Source source = open_weights(path, map);
  return is_index(source) ? load_shards(source, device, map) : tensors_in(source, device);
}

IValue checkpoint_at(const std::string &path, c10::Device device, MapFile map) {
  Source source = open_weights(path, map);
  if (!is_index(source))
    return checkpoint_in(source, device);
  return reading(source, FileKind::Weights,
                 [&] { return as_value(load_shards(source, device, map)); });
}

} // namespace
} // namespace atb::weights

namespace atb::runtime {

Dict<std::string, Tensor> load_tensors(const std::string &path, Optional<c10::Device> device) {
  return weights::tensors_at(path, target_device(device), MapFile::No);
}

Dict<std::string, Tensor> load_tensors_from_bytes(Bytes data, Optional<c10::Device> device) {
  return weights::tensors_in(Source(data.data, data.size), target_device(device));
}

Dict<std::string, Tensor> map_tensors(const std::string &path) {
  return weights::tensors_at(path, at::kCPU, MapFile::Yes);
}

c10::IValue load_checkpoint(const std::string &path, Optional<c10::Device> device) {
  return weights::checkpoint_at(path, target_device(device), MapFile::No);
}

c10::IValue load_checkpoint_from_bytes(Bytes data, Optional<c10::Device> device) {
  return weights::checkpoint_in(Source(data.data, data.size), target_device(device));
}

c10::IValue map_checkpoint(const std::string &path) {
  return weights::checkpoint_at(path, at::kCPU, MapFile::Yes);
}

} // namespace atb::runtime
