#include "probe.h"

#include "../system/files.h"
#include "../system/loading.h"
#include "../system/process.h"

namespace atb::bundle {

namespace fs = std::filesystem;
using system::text_of;

const char kProbe[] = "atenbind/probe" PROGRAM_SUFFIX;

bool is_inside(const Path &path, const Path &folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

// Where a wheel puts it, or else where meson does.
Path find_probe() {
  char own[LONGEST_PATH] = "";
  sys_executable(own);
  Path prefix = system::path_of(own).parent_path().parent_path();
  Paths folders;
  std::error_code error;
  for (const char *lib : {"lib", "lib64"})
    for (const Path &child : fs::directory_iterator(prefix / lib, error)) {
      for (const char *packages : {"site-packages", "dist-packages"})
        folders.insert(folders.begin(), child / packages / "atenbind/lib");
      folders.insert(folders.end(), {child / "atenbind/lib", prefix / lib, child});
    }
  for (const Path &folder : folders)
    if (fs::is_regular_file(folder / kProbe, error))
      return folder / kProbe;
  throw std::runtime_error("there is no shim in " + text_of(prefix) +
                           ". Run the atenbind-bundle that was installed with one.");
}

Loaded loaded_by(const Path &probe) {
  std::vector<std::string> lines = lines_from({text_of(probe), "--list"}, true);
  if (lines.empty() || lines[0].rfind("ok ", 0) != 0)
    throw std::runtime_error(
        "the shim in " + text_of(probe.parent_path().parent_path()) + " does not load: " +
        (lines.empty() ? "it crashed" : lines[0].substr(lines[0].find(' ') + 1)));
  Paths libraries;
  for (size_t i = 1; i < lines.size(); i++)
    libraries.push_back(system::path_of(lines[i]));
  return {lines[0].substr(strlen("ok ")), libraries};
}

void load_only_cpu() {
  static char setting[] = "ATENBIND_CPU_ONLY=1";
  system::put_variable(setting);
}

void check_alone(const Path &probe, const Path &folder) {
  create_directories((folder / kProbe).parent_path());
  copy_file(probe, folder / kProbe, fs::copy_options::overwrite_existing);
  static char settings[][24] = {"ATENBIND_CPU_ONLY=", "VIRTUAL_ENV=", "CONDA_PREFIX=",
                                "LD_LIBRARY_PATH=", "DYLD_LIBRARY_PATH="};
  for (char *setting : settings)
    system::put_variable(setting);
  for (const Path &library : loaded_by(folder / kProbe).libraries)
    if (!stays_behind(library) && !is_systems(library) && !is_inside(canonical(library), folder))
      throw std::runtime_error("the bundle would still load " + text_of(library));
}

} // namespace atb::bundle
