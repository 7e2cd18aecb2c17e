// Finds the weights in a model's folder, which often holds them in several formats.
#include "formats.h"

#include <filesystem>
#include <set>

namespace atb::weights {

std::string weights_in_folder(const std::string &folder) {
  namespace fs = std::filesystem;
  const std::string start = folder + (has_ending(folder, "/") ? "" : "/");
  std::set<std::string> names;
  std::error_code error;
  for (const auto &entry : fs::directory_iterator(system::path_of(folder), error))
    if (std::string name = system::text_of(entry.path().filename()); name[0] != '.')
      names.insert(name);
  if (error)
    fail(ATB_KIND_RUNTIME, folder + ": " + error.message());

  for (const char *usual : {"model.safetensors.index.json", "model.safetensors",
                            "pytorch_model.bin.index.json", "pytorch_model.bin"})
    if (names.count(usual))
      return start + usual;
  for (const char *ending : {".safetensors.index.json", ".index.json", ".safetensors", ".pt",
                             ".pth", ".ckpt", ".bin", ".npz"}) {
    std::vector<std::string> found;
    std::copy_if(names.begin(), names.end(), std::back_inserter(found),
                 [&](const std::string &name) { return has_ending(name, ending); });
    if (found.empty())
      continue;
    if (!has_ending(ending, ".json") && found[0].find("-of-0") != std::string::npos)
      fail(ATB_KIND_RUNTIME, c10::str(folder, " has the shard ", found[0], ", but no index"));
    if (found.size() > 1)
      fail(ATB_KIND_RUNTIME,
           c10::str(folder, " has both ", found[0], " and ", found[1], "; name the file to load"));
    return start + found[0];
  }
  fail(ATB_KIND_RUNTIME, folder + " is a folder with no weights in it; name the file to load");
}

} // namespace atb::weights
