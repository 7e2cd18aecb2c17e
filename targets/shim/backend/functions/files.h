// What the loaders and writers share: opening a file, telling what it is, and replacing one.
#pragma once

#include "../../system/files.h"
#include "source.h"

#include <atenbind/enums.h>

#include <cstdio>
#include <functional>
#include <string>

namespace atb {

// The system would read a path only up to a NUL.
const char *checked_path(const std::string &path);

// With the reason that errno gives.
[[noreturn]] void fail_on_file(const std::string &path);

// Of what is there, if anything is.
std::filesystem::file_status status_of(const std::string &path);

// Sets errno if it is not.
bool is_readable(const std::string &path);

// A mapped file's tensors change when it is written over, and kill the process once it is cut
// short. So a file is mapped only for a caller who asks.
enum class MapFile { No, Yes };

Source open_source(const std::string &path, MapFile map = MapFile::No);

// Whatever expects Weights also takes Safetensors, TorchScript and ExportedProgram.
enum class FileKind {
  Other,
  Weights,
  Safetensors,
  TorchScript,
  ExportedProgram,
  CompiledModel,
  Library
};

FileKind kind_of_file(const Source &source);

// Only the kinds that their first bytes tell.
bool is_safetensors(const std::string &head);
bool is_json_object(const std::string &head);
bool is_tar(const std::string &head);

// Fails if the file is plainly something other than `expected`, and says what it is and what reads
// it. A loader calls this before it calls a file damaged.
void refuse_other_kinds(const std::string &path, FileKind expected,
                        atb_error_kind kind = ATB_KIND_RUNTIME);
void refuse_other_kinds(const Source &source, FileKind expected,
                        atb_error_kind kind = ATB_KIND_RUNTIME);

// In lower case, with its dot.
std::string ending_of(const std::string &path);

// Fails if the name promises another format than the one that is to be written, and says what
// writes that format.
void refuse_misleading_name(const std::string &path, FileKind written);

// Turns what `read` finds wrong with the content into an error that names the source.
template <class Read> auto reading(const Source &source, FileKind expected, Read read) {
  try {
    return read();
  } catch (const std::invalid_argument &problem) {
    refuse_other_kinds(source, expected);
    throw std::runtime_error(source.name() + ": " + problem.what());
  }
}

// The end of a file, where a zip archive lists its names.
std::string tail_of(const std::string &path);

// As system::replace_file, with an error. `write` returns false on one, and sets errno.
void replace_file(const std::string &path, const std::function<bool(FILE *)> &write);

} // namespace atb
