// The runtime archive, which a published package's installer downloads.
#include "../system/files.h"
#include "../system/loading.h"
#include "../system/process.h"
#include "commands.h"
#include "probe.h"

#include <fstream>
#include <iostream>
#include <regex>

namespace atb::bundle {
namespace {

namespace fs = std::filesystem;
using system::text_of;

bool lists(const Path &record, const Path &file) {
  std::ifstream lines(record);
  for (std::string line; std::getline(lines, line);)
    if (line.rfind(text_of(file) + ",", 0) == 0)
      return true;
  return false;
}

// The .dist-info folder of the Python package that installed a file, or an empty path.
Path package_of(const Path &file) {
  std::error_code error;
  for (Path site = file.parent_path(); site.has_relative_path(); site = site.parent_path())
    for (const Path &child : fs::directory_iterator(site, error))
      if (child.extension() == ".dist-info" && lists(child / "RECORD", relative(file, site)))
        return child;
  return {};
}

constexpr auto kWithContents = fs::copy_options::recursive | fs::copy_options::skip_existing;

// Returns whether it found any.
bool gather_licenses(const Path &library, const Path &folder) {
  Path package = package_of(canonical(library)), own = folder / package.stem();
  std::error_code error;
  std::regex license("(licen[cs]e|notice|copying).*", std::regex::icase);
  for (const Path &child : fs::directory_iterator(package, error))
    if (std::regex_match(text_of(child.filename()), license)) {
      create_directories(own);
      copy(child, is_directory(child) ? own : own / child.filename(), kWithContents);
    }
  return !package.empty() && exists(own);
}

// It has no links, which NuGet and Windows could not keep.
void fill_runtime(const Path &folder, const Path &probe, Paths libraries, const Paths &licenses) {
  for (const Path &library : Paths(libraries))
    for (const Path &later : loaded_later_by(library, true))
      libraries.push_back(later);
  create_directories(folder / "licenses");
  copy(probe.parent_path() / "licenses", folder / "licenses/shim", kWithContents);
  for (const Path &license : licenses)
    copy(license, folder / "licenses" / canonical(license).filename(), kWithContents);
  for (const Path &library : libraries) {
    bool is_own = text_of(library.filename()).rfind("libatenbind", 0) == 0;
    bool is_codec = std::regex_match(text_of(library.filename()), std::regex("(lib)?(jpeg|png).*"));
    if (!is_own &&
        (is_codec || stays_behind(library) || is_systems(library) || is_microsofts(library)))
      continue;
    if (!is_own && !gather_licenses(library, folder / "licenses") && licenses.empty())
      throw std::runtime_error("no licence was found for " + text_of(library) +
                               ". Use a libtorch that pip installed, or give --license FILE.");
    copy_file(library, folder / library.filename(), fs::copy_options::skip_existing);
  }
  check_alone(probe, folder);
}

std::string checksum_of(const std::string &file) {
#if defined(_WIN32)
  std::vector<std::string> command = {"certutil", "-hashfile", file, "SHA256"};
#elif defined(__APPLE__)
  std::vector<std::string> command = {"shasum", "-a", "256", file};
#else
  std::vector<std::string> command = {"sha256sum", file};
#endif
  std::smatch found;
  for (const std::string &line : lines_from(command))
    if (std::regex_search(line, found, std::regex("^[0-9a-f]{64}")))
      return found[0];
  throw std::runtime_error(command[0] + " gave no checksum of " + file);
}

} // namespace

void make_runtime(const std::string &destination, const std::vector<std::string> &licenses) {
  static char plain_files[] = "COPYFILE_DISABLE=1"; // or Apple's tar adds a second for each
  system::put_variable(plain_files);
  load_only_cpu();
  Paths texts;
  for (const std::string &license : licenses)
    if (!exists(texts.emplace_back(absolute(system::path_of(license)))))
      throw std::runtime_error("there is no licence " + license);
  Path probe = find_probe();
  Loaded loaded = loaded_by(probe);
  std::string name = "atenbind-runtime-" + loaded.release + "-" SYSTEM_NAME;
  std::string archive = name + ".tar.gz", listing = archive + ".sha256";
  create_directories(system::path_of(destination));
  Path folder = canonical(system::path_of(destination)), work = folder / ("." + name);
  remove_all(work);
  std::exception_ptr failure;
  try {
    fill_runtime(work / name, probe, loaded.libraries, texts);
    current_path(work); // GNU's tar would take a drive's letter for a host
    lines_from({"tar", "--numeric-owner", "-czf", archive, name});
    if (!(std::ofstream(listing, std::ios::binary)
          << checksum_of(archive) << "  " << archive << std::endl))
      throw std::runtime_error("cannot write " + listing);
    for (const std::string &file : {archive, listing})
      fs::rename(file, folder / file);
  } catch (const std::exception &) {
    failure = std::current_exception();
  }
  current_path(folder);
  remove_all(work);
  if (failure)
    std::rethrow_exception(failure);
  std::cout << text_of(system::pure_path(destination) / archive)
            << " is ready: " << fs::file_size(archive) / 1000000 << " MB\n";
}

} // namespace atb::bundle
