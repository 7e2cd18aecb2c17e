// Files and shared libraries, by their UTF-8 paths.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

namespace atb::system {

// Between text and the C++ library's paths. On Windows, a long one is absolute and has a prefix,
// under which joining no longer works: so join texts, or make the result a text again.
std::filesystem::path path_of(const std::string &text);
std::string text_of(const std::filesystem::path &path);

// Only for taking a path apart: it is never made absolute.
std::filesystem::path pure_path(const std::string &text);

// One that no other user can enter, or an empty path.
std::filesystem::path new_temporary_folder();

// Returns a descriptor, or -1. The file can be replaced while it is open.
int open_to_read(const std::string &path, uint64_t &size);
void close_file(int descriptor);

// Returns how many bytes it read, or -1. Threads may share the descriptor.
int64_t read_at(int descriptor, uint64_t offset, void *into, uint32_t size);

// Null if the file system cannot map. Writing to the result does not reach the file.
std::shared_ptr<char> map_file(int descriptor, uint64_t size);

// Has `write` fill a new file, which takes the old one's place only once it is whole, and leaves
// nothing behind if the process is killed. A symbolic link is followed, and the old file's rights
// are kept.
bool replace_file(const std::string &path, const std::function<bool(FILE *)> &write);

// Returns null, with the system's reason in `cause`.
void *load_library(const std::string &path, std::string &cause);

// A function of the library of that name, such as atenbind_nccl, which lies beside the backend.
using Function = void (*)();
Function function_beside_backend(const char *library, const char *name, std::string &cause);

// A function of the library that holds an address or, except on Windows, of one that it links.
Function function_seen_by(const void *address, const char *name);

} // namespace atb::system
