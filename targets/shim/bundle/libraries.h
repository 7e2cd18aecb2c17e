// What a bundle must know about each system's shared libraries.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace atb::bundle {

using Path = std::filesystem::path;
using Paths = std::vector<Path>;

// The lines that a program prints. Throws if it is missing, and if it fails unless `may_fail`.
std::vector<std::string> lines_from(const std::vector<std::string> &command, bool may_fail = false);

// The C library, the GPU's driver and the system's core must be the other machine's own.
bool stays_behind(const Path &library);

// One that the system's packages installed.
bool is_systems(const Path &library);

// One of Microsoft's C++ libraries, which are no part of Windows, wherever they are installed.
bool is_microsofts(const Path &library);

// What a program or a library is linked to, where the system can tell.
Paths needed_by(const Path &file);

// Some libraries load others only when they first need them.
Paths loaded_later_by(const Path &library, bool cpu_only);

// Has a program look beside itself for these.
void point_beside_itself(const Path &program, const Paths &libraries);

} // namespace atb::bundle
