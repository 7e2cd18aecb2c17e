// atenbind-bundle: gathers a program, this shim, and the libraries that they load, into one folder
// that runs on another machine of the same kind.
#include "../system/files.h"
#include "../system/process.h"
#include "../system/running.h"
#include "libraries.h"

#include <iostream>

namespace atb::bundle {
namespace {

namespace fs = std::filesystem;
using system::text_of;

constexpr char kUsage[] =
    "usage: atenbind-bundle [--cpu] PROGRAM FOLDER\n"
    "PROGRAM is an executable, or a folder such as 'dotnet publish' makes. FOLDER must be new.\n"
    "--cpu leaves the accelerators' libraries out.\n";
constexpr char kProbe[] = "atenbind/probe" PROGRAM_SUFFIX;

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

Paths loaded_by(const Path &probe) {
  std::vector<std::string> lines = lines_from({text_of(probe), "--list"}, true);
  if (lines.empty() || lines[0].rfind("ok ", 0) != 0)
    throw std::runtime_error(
        "the shim in " + text_of(probe.parent_path().parent_path()) + " does not load: " +
        (lines.empty() ? "it crashed" : lines[0].substr(lines[0].find(' ') + 1)));
  Paths libraries;
  for (size_t i = 1; i < lines.size(); i++)
    libraries.push_back(system::path_of(lines[i]));
  return libraries;
}

// Copies a library once, and links its other names to the copy: the loader may ask for any of them.
void gather(const Path &library, const Path &folder) {
  if (stays_behind(library) || exists(folder / library.filename()))
    return;
  copy_file(library, folder / library.filename());
  std::error_code error;
  for (const Path &alias : fs::directory_iterator(library.parent_path()))
    if (!IS_WINDOWS && equivalent(alias, library, error) && !exists(folder / alias.filename()))
      create_symlink(library.filename(), folder / alias.filename());
}

// A program that is linked to the shim, or to its language's runtime, must look beside itself.
void gather_for_program(const Path &program, const Path &folder) {
  Paths moved;
  for (const Path &library : needed_by(program))
    if (library.filename() == OWN_LIBRARY("atenbind") ||
        (library.is_absolute() && !is_systems(library))) {
      gather(library, folder);
      moved.push_back(library);
    }
  if (!moved.empty())
    point_beside_itself(folder / program.filename(), moved);
}

void fill(const Path &folder, const Path &program, const Path &probe, bool cpu_only) {
  Paths libraries = loaded_by(probe);
  if (is_directory(program)) {
    if (is_inside(folder, canonical(program)))
      throw std::runtime_error(text_of(folder) + " must not be inside " + text_of(program));
    copy(program, folder, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    // A shim that it carries may be for another libtorch.
    remove(folder / OWN_LIBRARY("atenbind"));
    remove(folder / OWN_LIBRARY("atenbind_backend"));
  } else {
    copy_file(program, folder / program.filename());
  }
  for (const Path &library : libraries) {
    gather(library, folder);
    for (const Path &later : stays_behind(library) ? Paths() : loaded_later_by(library, cpu_only))
      gather(later, folder);
  }
  if (!is_directory(program))
    gather_for_program(program, folder);
  create_directories((folder / kProbe).parent_path());
  copy_file(probe, folder / kProbe, fs::copy_options::overwrite_existing);
}

void check_alone(const Path &folder) {
  static char settings[][24] = {"ATENBIND_CPU_ONLY=", "VIRTUAL_ENV=", "CONDA_PREFIX=",
                                "LD_LIBRARY_PATH=", "DYLD_LIBRARY_PATH="};
  for (char *setting : settings)
    system::put_variable(setting);
  for (const Path &library : loaded_by(folder / kProbe))
    if (!stays_behind(library) && !is_systems(library) && !is_inside(canonical(library), folder))
      throw std::runtime_error("the bundle would still load " + text_of(library));
}

void make_bundle(const std::string &program, const std::string &destination, bool cpu_only) {
  static char cpu_setting[] = "ATENBIND_CPU_ONLY=1";
  if (!exists(system::path_of(program)))
    throw std::runtime_error("there is no program " + program);
  if (exists(symlink_status(system::path_of(destination))))
    throw std::runtime_error(destination + " exists already");
  if (cpu_only)
    system::put_variable(cpu_setting);
  Path probe = find_probe();
  create_directories(system::path_of(destination));
  Path folder = canonical(system::path_of(destination));
  try {
    fill(folder, system::path_of(program), probe, cpu_only);
    check_alone(folder);
  } catch (const std::exception &) {
    remove_all(folder);
    throw;
  }
  uintmax_t bytes = 0;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder))
    bytes += is_regular_file(entry.symlink_status()) ? entry.file_size() : 0;
  std::cout << destination << " is ready: " << (bytes >> 20) << " MB\n";
}

} // namespace
} // namespace atb::bundle

int main(int argc, char **argv) try {
  std::vector<std::string> words;
  for (int i = 1; i < argc; i++) {
    char room[LONGEST_PATH];
    words.emplace_back(sys_argument(argv, i, room));
  }
  bool wants_help = !words.empty() && (words[0] == "-h" || words[0] == "--help");
  bool cpu_only = !words.empty() && words[0] == "--cpu";
  if (wants_help || words.size() != (cpu_only ? 3 : 2)) {
    (wants_help ? std::cout : std::cerr) << atb::bundle::kUsage;
    return wants_help ? 0 : 2;
  }
  atb::bundle::make_bundle(words[words.size() - 2], words.back(), cpu_only);
  return 0;
} catch (const std::exception &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
