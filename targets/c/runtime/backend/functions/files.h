// What the loaders and writers share: telling what a file is, and replacing one.
#pragma once

#include <atenbind/enums.h>

#include <cstdio>
#include <functional>
#include <string>

namespace atb {

// The system would read a path only up to a NUL.
const char *checked_path(const std::string &path);

// With the reason that errno gives.
[[noreturn]] void fail_on_file(const std::string &path);

enum class FileKind { Other, Safetensors, TorchScript, CompiledModel, Library };

// Fails if the file is plainly something other than `expected`, and says what it is and what reads
// it. A loader calls this before it calls a file damaged.
void refuse_other_kinds(const std::string &path, FileKind expected,
                        atb_error_kind kind = ATB_KIND_RUNTIME);

// The end of a file, where a zip archive lists its names.
std::string tail_of(const std::string &path);

// Has `write` fill a new file, which takes the old one's place only once it is whole. A symbolic
// link is followed, and the old file's mode and owner are kept. `write` returns false on an error.
void replace_file(const std::string &path, const std::function<bool(FILE *)> &write);

} // namespace atb
