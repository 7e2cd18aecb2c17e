#include "../../functions/helpers.h"
#include "../weights/save.h"
#include "package.h"
#include "program.h"
#include "schema.h"

#include <c10/core/GradMode.h>

namespace atb::program {
namespace {

// Python gives each file one dtype.
using FileKey = std::pair<const c10::StorageImpl *, at::ScalarType>;

FileKey key_of(const Tensor &tensor) {
  return {tensor.storage().unsafeGetStorageImpl(), tensor.scalar_type()};
}

// Adds the files of the weights or of the constants, and returns their table.
std::string add_members(const std::vector<Member> &members, bool constants, c10::Device home,
                        weights::Records &records) {
  std::map<FileKey, int> users;
  for (const Member &member : members) {
    if (!member.value.isTensor())
      fail(ATB_KIND_NOT_IMPLEMENTED,
           "'" + member.name + "' is an object of a C++ class, which cannot be saved again");
    runtime::require_data(member.value.toTensor());
    users[key_of(member.value.toTensor())]++;
  }
  std::map<FileKey, std::string> files;
  Json table = Json::object();
  for (const Member &member : members) {
    if ((member.role == Member::kConstant) != constants)
      continue;
    Tensor tensor = runtime::with_own_data(member.value.toTensor());
    if (users[key_of(tensor)] == 1 &&
        tensor.storage().nbytes() > tensor.nbytes()) // the rest is not the model's
      tensor = tensor.clone();
    auto [file, is_new] =
        files.emplace(key_of(tensor), c10::str(constants ? "tensor_" : "weight_", files.size()));
    if (is_new)
      records.push_back(
          {(constants ? "data/constants/" : "data/weights/") + file->second, "", tensor.storage()});
    table[member.name] = {
        {"path_name", file->second},
        {"is_param", member.role == Member::kParameter},
        {"use_pickle", false},
        {"tensor_meta", tensor_meta(tensor.scalar_type(), member.follows_device ? home : c10::kCPU,
                                    fixed_sizes(tensor.sizes()), fixed_sizes(tensor.strides()),
                                    tensor.storage_offset(),
                                    member.role == Member::kParameter &&
                                        member.value.toTensor().requires_grad())}};
  }
  return variant("config", table).dump();
}

} // namespace

void write_package(const std::string &path, const Documents &documents,
                   const std::vector<Member> &members) {
  c10::NoGradGuard no_grad;
  weights::Records records{{"archive_format", "pt2"},
                           {"archive_version", "0"},
                           {"byteorder", "little"},
                           {"models/model.json", documents.model},
                           {"data/sample_inputs/model.pt", documents.sample_inputs}};
  std::string weights = add_members(members, false, documents.home, records),
              constants = add_members(members, true, documents.home, records);
  records.push_back({"data/weights/model_weights_config.json", weights});
  records.push_back({"data/constants/model_constants_config.json", constants});
  for (const auto &[name, text] : documents.extra_files)
    records.push_back({"extra/" + name, text});
  weights::save_archive(path, records);
}

} // namespace atb::program
