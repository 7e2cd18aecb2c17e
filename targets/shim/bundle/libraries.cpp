#include "libraries.h"

#include "../system/files.h"
#include "../system/running.h"

#include <regex>
#include <sstream>

namespace atb::bundle {
namespace {

using system::text_of;

#ifdef __APPLE__
constexpr bool kIsApple = true;
#else
constexpr bool kIsApple = false;
#endif

bool matches(const Path &path, const char *pattern) {
  return std::regex_match(text_of(path), std::regex(pattern, std::regex::icase));
}

// The first pattern is a library's name, and the second that of the ones that it may load.
constexpr std::pair<const char *, const char *> kLoadedLater[] = {
    {R"((lib)?mkl_(rt|core)\..*)",
     R"((lib)?(mkl_(core|intel_lp64|intel_thread|gnu_thread|sequential|def|mc|avx|vml_).*\.(so\..*|dll)|iomp5(md)?\.(so|dll)))"},
    {R"((lib)?torch_cuda\.(so|dll))", R"((lib)?(torch_cuda_linalg|caffe2_nvrtc)\.(so|dll))"},
    {R"(libcudnn\.so\..*)", R"(libcudnn_.*\.so\..*)"},
    {R"(libatenbind_backend\.so)", R"(libatenbind_nccl\.so)"},
    {R"(libatenbind_backend\..*)", R"(libatenbind_images\.(so|dylib|dll))"}};

} // namespace

std::vector<std::string> lines_from(const std::vector<std::string> &command, bool may_fail) {
  std::vector<const char *> words(command.size() + 1);
  for (size_t i = 0; i < command.size(); i++)
    words[i] = command[i].c_str();
  std::stringstream output;
  auto take = [](const char *bytes, size_t count, void *stream) {
    static_cast<std::stringstream *>(stream)->write(bytes, static_cast<std::streamsize>(count));
  };
  int status = sys_run(words.data(), SYS_OUTPUT, take, &output);
  if (status < 0 || (status && !may_fail))
    throw std::runtime_error(command[0] + (status < 0 ? " is needed, and did not start. Install it."
                                                      : " failed on " + command.back()));
  std::vector<std::string> lines;
  for (std::string line; std::getline(output, line);)
    lines.push_back(line.substr(0, line.find('\r')));
  return lines;
}

bool is_systems(const Path &library) {
  char windows[LONGEST_PATH];
  if (IS_WINDOWS) {
    std::error_code error;
    Path root = system::path_of(sys_variable("SystemRoot", windows));
    for (Path folder = library; folder.has_relative_path(); folder = folder.parent_path())
      if (equivalent(folder, root, error))
        return true;
    return false;
  }
  return matches(library, kIsApple ? "(/usr/lib|/System)/.*"
                                   : "(/lib|/lib64|/usr/lib/[^/]*-linux-[^/]*|/usr/lib64)/.*");
}

bool is_microsofts(const Path &library) {
  return matches(library.filename(), R"((vcruntime|msvcp|vcomp|concrt)140.*\.dll)");
}

bool stays_behind(const Path &library) {
  if (IS_WINDOWS)
    return is_systems(library) && !is_microsofts(library);
  return kIsApple
             ? is_systems(library)
             : matches(
                   library.filename(),
                   R"(ld-linux.*|lib(c|m|dl|pthread|rt|util|resolv|mvec|anl|cuda)\.so.*|libnss_.*|libnvidia-.*)");
}

// A program on Windows looks beside itself first, so nothing there needs to know.
Paths needed_by(const Path &file) {
  Paths needed;
  if (IS_WINDOWS)
    return needed;
  std::regex entry(kIsApple ? R"(\s+(.*) \(compatibility version .*)"
                            : R"(.* => (/.*) \(0x[0-9a-f]*\))");
  std::smatch found;
  for (const std::string &line : kIsApple ? lines_from({"otool", "-L", text_of(file)}, true)
                                          : lines_from({"ldd", text_of(file)}, true))
    if (std::regex_match(line, found, entry))
      needed.push_back(system::pure_path(found[1]));
  return needed;
}

Paths loaded_later_by(const Path &library, bool cpu_only) {
  Paths later;
  for (const auto &[loader, loaded] : kLoadedLater)
    if (matches(canonical(library).filename(), loader) && !(cpu_only && strstr(loaded, "nccl")))
      for (const Path &file : std::filesystem::directory_iterator(library.parent_path()))
        if (matches(file.filename(), loaded)) {
          later.push_back(file);
          for (const Path &needed : needed_by(file))
            if (needed.is_absolute())
              later.push_back(needed);
        }
  return later;
}

void point_beside_itself(const Path &program, const Paths &libraries) {
  if (!kIsApple) {
    lines_from({"patchelf", "--force-rpath", "--set-rpath", "$ORIGIN", text_of(program)});
    return;
  }
  for (const Path &library : libraries)
    lines_from({"install_name_tool", "-change", text_of(library),
                "@loader_path/" + text_of(library.filename()), text_of(program)});
  lines_from({"codesign", "--force", "--sign", "-", text_of(program)}); // the change broke its seal
}

} // namespace atb::bundle
