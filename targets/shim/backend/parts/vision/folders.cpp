// A folder that has a folder of images for each class.
#include "../../functions/files.h"
#include "../nn/layer.h"
#include "vision.h"

#include <ATen/ops/scalar_tensor.h>

#include <set>

namespace atb::vision {
namespace {

// The names of a folder's own folders and files, in order, without those that systems hide or add.
std::pair<std::set<std::string>, std::set<std::string>> list_folder(const std::string &folder) {
  std::set<std::string> folders, files;
  std::error_code error, unknown;
  for (const auto &entry :
       std::filesystem::directory_iterator(system::path_of(checked_path(folder)), error))
    if (std::string name = system::text_of(entry.path().filename());
        name[0] != '.' && name != "__MACOSX")
      (entry.is_directory(unknown) ? folders : files).insert(name);
  if (error)
    fail(ATB_KIND_RUNTIME, folder + ": " + error.message());
  return {folders, files};
}

struct ImageFolder : datasets::Items {
  int64_t length() const override { return static_cast<int64_t>(images.size()); }
  bool wants_workers() const override { return true; }
  std::vector<std::string> classes() const override { return names; }

  runtime::Tensors item(int64_t index) const override {
    const auto &[path, label] = images[index];
    at::Tensor image = read_image(path, "rgb", true, kUsualMostPixels);
    try {
      return {transform ? nn::module_forward(transform, image) : image,
              at::scalar_tensor(label, at::kLong)};
    } catch (const std::exception &) {
      note_error_place(
          [&file = path, layer = take_error_place()] { return layer + ", for " + file; });
      throw;
    }
  }

  // `above` has the real paths that lead here, since a link may lead back to one.
  void add_images(const std::string &folder, std::set<std::filesystem::path> above) {
    static const std::set<std::string> kRead{".jpeg", ".jpg", ".jfif", ".png"},
        kUnread{".avif", ".bmp", ".gif", ".heic", ".pgm", ".ppm", ".tif", ".tiff", ".webp"};
    if (!above.insert(canonical(system::path_of(folder))).second)
      return;
    auto [folders, files] = list_folder(folder);
    for (const std::string &name : files)
      if (std::string path = nn::format_text({folder, "/", name}); kRead.count(ending_of(name)))
        images.emplace_back(path, names.size());
      else if (kUnread.count(ending_of(name)))
        unread.push_back(path);
    for (const std::string &name : folders)
      add_images(nn::format_text({folder, "/", name}), above);
  }

  std::vector<std::string> names, unread;
  std::vector<std::pair<std::string, int64_t>> images;
  nn::Module transform;
};

} // namespace

datasets::Dataset image_folder(const std::string &root, const Optional<nn::Module> &transform) {
  auto all = std::make_shared<ImageFolder>();
  if (transform)
    nn::require_method(*(all->transform = *transform), "forward");
  for (const std::string &name : list_folder(root).first) {
    std::string folder = nn::format_text({root, "/", name});
    if (!is_utf8(name))
      nn::reject({root, " has a folder whose name is not UTF-8"});
    size_t before = all->images.size();
    all->add_images(folder, {canonical(system::path_of(root))});
    if (all->images.size() == before)
      nn::reject({folder, " has no JPEG or PNG file, and each folder in ", root, " is a class"});
    all->names.push_back(name);
  }
  if (all->names.empty())
    nn::reject({root, " has no folder. It needs one for each class, with that class's images"});
  if (!all->unread.empty())
    nn::warn({all->unread.size(),
              " images are left out, since they are neither JPEG nor PNG. The first is ",
              all->unread[0]});
  return all;
}

} // namespace atb::vision
