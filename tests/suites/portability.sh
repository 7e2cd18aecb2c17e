# shellcheck shell=bash
# cross-compiles the shim for macOS and Linux on arm64, and its header for Windows; runs nothing

PORTABILITY=$WORK/portability

zig() { ZIG_GLOBAL_CACHE_DIR=$PORTABILITY/cache ZIG_LOCAL_CACHE_DIR=$PORTABILITY/cache "$ZIG" "$@"; }

# compile_cpp PLATFORM FILE
compile_cpp() {
  zig c++ -target "$1" -std=c++20 -O0 -g0 -Wall -Wextra -Werror -Wno-nullability-completeness -I out/c/include -isystem "$PORTABILITY/include" \
    -isystem "$LIBTORCH/include/torch/csrc/api/include" -c "$2" -o "$PORTABILITY/$1.o"
}

# Only these folders: the prefix's other headers are for this machine.
gather_headers() {
  local folder
  apt_install nlohmann-json3-dev
  mkdir -p "$PORTABILITY/include"
  for folder in "$LIBTORCH"/include/{ATen,c10,caffe2,fmt,torch} {/usr,/usr/local,/opt/homebrew}/include/nlohmann; do
    [ ! -d "$folder" ] || ln -sfn "$folder" "$PORTABILITY/include/"
  done
}

shim_compiles() {
  local file
  for file in out/c/{front,generated}/*.c; do
    zig cc -target "$1" -std=c11 -O0 -g0 -Wall -Wextra -Werror -D_GNU_SOURCE '-DATB_BUILT_FOR=""' '-DATB_LIBTORCH_ROOT=""' \
      -I out/c/include -c "$file" -o "$PORTABILITY/$1.o"
  done
  zig cc -target "$1" -std=c11 -Wall -Wextra -Werror -c "$PORTABILITY/portable/go/internal/abi/loader.c" -o "$PORTABILITY/$1.o"
  for file in out/c/{backend/units,generated}/*.cpp out/c/backend/parts/{left_out,safetensors/*}.cpp; do compile_cpp "$1" "$file"; done
}

long_is_not_int64() {
  printf '#include <c10/util/ArrayRef.h>\nc10::IntArrayRef f(const long *p) { return c10::IntArrayRef(p, 1); }\n' >"$PORTABILITY/long.cpp"
  compile_cpp aarch64-linux-gnu "$PORTABILITY/long.cpp"
  compile_cpp aarch64-macos "$PORTABILITY/long.cpp" 2>"$PORTABILITY/long.txt" && die "it compiled for macOS"
  grep "no matching constructor" "$PORTABILITY/long.txt"
}

header_compiles_for_windows() {
  printf '#define ATB_WITH_PRIVATE\n#include <windows.h>\n#include <atenbind.h>\n_Static_assert(sizeof(atb_value) == 24, "");\n' >"$PORTABILITY/windows.c"
  zig cc -target x86_64-windows-gnu -std=c11 -Wall -Wextra -Werror -I out/c/include -c "$PORTABILITY/windows.c" -o "$PORTABILITY/windows.o"
}

generator_compiles_for_macos() {
  local file
  for file in generator/main.c generator/base/*.c; do
    zig cc -target aarch64-macos -std=c11 -Wall -Wextra -Werror -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE -I generator \
      '-DATENBIND_SOURCE_DATA=""' '-DATENBIND_INSTALLED_DATA=""' -c "$file" -o "$PORTABILITY/generator.o"
  done
}

run_suite() {
  use_libtorch
  ZIG=$(type -P zig) || {
    conda_install zig zig
    ZIG=$CACHE/zig/bin/zig
  }
  check "libtorch's headers are gathered" gather_headers
  passed || return 0
  check "a portable package is generated" "$ATENBIND" generate --no-config --portable --target go --only abs -o "$PORTABILITY/portable"
  check "the cross-compiler rejects long for int64_t on macOS" long_is_not_int64
  check "the shim and the portable loader compile for macOS on arm64" shim_compiles aarch64-macos &
  check "the shim and the portable loader compile for Linux on arm64" shim_compiles aarch64-linux-gnu
  wait
  check "the C header compiles for Windows" header_compiles_for_windows
  check "the generator's system layer compiles for macOS" generator_compiles_for_macos
}
