// Asks a shim's probe what the shim loads.
#pragma once

#include "libraries.h"

namespace atb::bundle {

// Below the folder of a shim.
extern const char kProbe[];

struct Loaded {
  std::string release; // of libtorch
  Paths libraries;
};

// That of the shim which this program was installed with.
Path find_probe();

// Throws if the shim does not load.
Loaded loaded_by(const Path &probe);

// Has each shim that is probed from now on leave the accelerators' libraries alone.
void load_only_cpu();

// Copies the probe into a folder that holds a shim, and throws if that shim needs anything but the
// folder and the system.
void check_alone(const Path &probe, const Path &folder);

bool is_inside(const Path &path, const Path &folder);

} // namespace atb::bundle
