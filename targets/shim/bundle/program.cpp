// A program, the shim, and the libraries that they load, in one folder that runs on another machine
// of the same kind.
#include "../system/files.h"
#include "../system/loading.h"
#include "commands.h"
#include "probe.h"

#include <iostream>

namespace atb::bundle {
namespace {

namespace fs = std::filesystem;
using system::text_of;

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
  Paths libraries = loaded_by(probe).libraries;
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
  check_alone(probe, folder);
}

} // namespace

void make_bundle(const std::string &program, const std::string &destination, bool cpu_only) {
  if (!exists(system::path_of(program)))
    throw std::runtime_error("there is no program " + program);
  if (exists(symlink_status(system::path_of(destination))))
    throw std::runtime_error(destination + " exists already");
  if (cpu_only)
    load_only_cpu();
  Path probe = find_probe();
  create_directories(system::path_of(destination));
  Path folder = canonical(system::path_of(destination));
  try {
    fill(folder, system::path_of(program), probe, cpu_only);
  } catch (const std::exception &) {
    remove_all(folder);
    throw;
  }
  uintmax_t bytes = 0;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder))
    bytes += is_regular_file(entry.symlink_status()) ? entry.file_size() : 0;
  std::cout << destination << " is ready: " << (bytes >> 20) << " MB\n";
}

} // namespace atb::bundle
