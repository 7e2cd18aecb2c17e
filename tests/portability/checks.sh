# shellcheck shell=bash

PORTABILITY=$WORK/portability

use_zig() {
  use_libtorch
  ZIG=$(type -P zig) || {
    conda_install zig zig
    ZIG=$CACHE/zig/bin/zig
  }
  once portability gather_headers
}

zig() { ZIG_GLOBAL_CACHE_DIR=$PORTABILITY/cache ZIG_LOCAL_CACHE_DIR=$PORTABILITY/cache "$ZIG" "$@"; }

# compile_cpp PLATFORM FILE
compile_cpp() {
  zig c++ -target "$1" -std=c++20 -O0 -g0 -Wall -Wextra -Werror -Wno-nullability-completeness -I out/c/include -isystem "$PORTABILITY/include" \
    -DUSE_C10D_GLOO -I out/c/backend/parts/dist/stand_ins -isystem "$LIBTORCH/include/torch/csrc/api/include" -c "$2" -o "$SCRATCH/out.o"
}

# Only these folders: the prefix's other headers are for this machine.
gather_headers() {
  local folder
  apt_install "${SHIM_PACKAGES[@]}"
  mkdir -p "$PORTABILITY/include"
  for folder in "$LIBTORCH"/include/{ATen,c10,caffe2,fmt,kineto,torch} {/usr,/usr/local,/opt/homebrew}/include/{nlohmann,zlib.h,zconf.h}; do
    [ ! -e "$folder" ] || ln -sfn "$folder" "$PORTABILITY/include/"
  done
}

front_compiles() {
  local file
  use_zig
  "$ATENBIND" generate --no-config --portable --target go --only abs -o "$SCRATCH"
  for file in out/c/{front,generated}/*.c; do
    zig cc -target "$1" -std=c11 -O0 -g0 -Wall -Wextra -Werror -D_GNU_SOURCE '-DATB_BUILT_FOR=""' '-DATB_LIBTORCH_ROOT=""' \
      -I out/c/include -c "$file" -o "$SCRATCH/out.o"
  done
  zig cc -target "$1" -std=c11 -Wall -Wextra -Werror -c "$SCRATCH/go/internal/abi/loader.c" -o "$SCRATCH/out.o"
}

backend_compiles() {
  use_zig
  { backend_sources out/c/backend && printf '%s\n' out/c/generated/*.cpp; } |
    sed "s|.*|#include \"$ROOT/&\"|" >"$SCRATCH/backend.cpp"
  compile_cpp "$1" "$SCRATCH/backend.cpp"
}

long_is_not_int64() {
  use_zig
  printf '#include <c10/util/ArrayRef.h>\nc10::IntArrayRef f(const long *p) { return c10::IntArrayRef(p, 1); }\n' >"$SCRATCH/long.cpp"
  compile_cpp aarch64-linux-gnu "$SCRATCH/long.cpp"
  compile_cpp aarch64-macos "$SCRATCH/long.cpp" 2>"$SCRATCH/long.txt" && die "it compiled for macOS"
  grep "no matching constructor" "$SCRATCH/long.txt"
}

header_compiles_for_windows() {
  use_zig
  printf '#define ATB_WITH_PRIVATE\n#include <windows.h>\n#include <atenbind.h>\n_Static_assert(sizeof(atb_value) == 24, "");\n' >"$SCRATCH/windows.c"
  zig cc -target x86_64-windows-gnu -std=c11 -Wall -Wextra -Werror -I out/c/include -c "$SCRATCH/windows.c" -o "$SCRATCH/windows.o"
}

generator_compiles_for_macos() {
  local file
  use_zig
  for file in generator/main.c generator/base/*.c; do
    zig cc -target aarch64-macos -std=c11 -Wall -Wextra -Werror -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE -I generator \
      '-DATENBIND_SOURCE_DATA=""' '-DATENBIND_INSTALLED_DATA=""' -c "$file" -o "$SCRATCH/out.o"
  done
}
