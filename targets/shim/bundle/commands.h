// What atenbind-bundle makes. Each throws if it fails, and then leaves nothing.
#pragma once

#include <string>
#include <vector>

namespace atb::bundle {

// A new folder with a program and all that it loads.
void make_bundle(const std::string &program, const std::string &destination, bool cpu_only);

// An archive of the shim and libtorch's CPU libraries, and a file with its checksum. `licenses` are
// for the libraries that pip did not install.
void make_runtime(const std::string &destination, const std::vector<std::string> &licenses);

} // namespace atb::bundle
