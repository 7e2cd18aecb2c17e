c++ --version: install g++ or clang
meson --version: install meson 1.0 or later
pkg-config --version: install pkg-config
pkg-config --modversion nlohmann_json: install nlohmann-json3-dev (Homebrew calls it nlohmann-json)
pkg-config --modversion zlib: install zlib1g-dev (macOS has it)
