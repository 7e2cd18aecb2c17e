# shellcheck shell=bash
# How the harness builds C. The package is the shim, which the harness has built already.
# tests/targets/go/toolchain.sh describes these functions.

toolchain_setup() { has cc || skip "there is no C compiler"; }

build_package() {
  printf '#define ATB_WITH_PRIVATE\n#include <atenbind/everyday.h>\n' >"$2/header.c"
  cc -std=c11 -pedantic -Wall -Wextra -Werror -fsyntax-only -I "$1/include" "$2/header.c"
  c++ -xc++ -Wall -Wextra -Werror -fsyntax-only -I "$1/include" "$2/header.c"
}

# pkg-config escapes its answer for a shell.
with_shim() {
  local flags
  flags=$(pkg-config --cflags --libs atenbind)
  eval '"$@"' "$flags"
}

build_program() {
  local level=-O2
  [ ! -f "$1/adapters.c" ] || level=-O0
  is_fresh "$4" "$1" "$2/include" && [ "$(cat "$4.shim")" = "$PKG_CONFIG_PATH" ] && return
  with_shim cc -std=gnu11 "$level" -Wall -Wextra -Werror -pthread "$1"/*.c "${@:5}" -o "$4"
  printf '%s\n' "$PKG_CONFIG_PATH" >"$4.shim"
}

run_cases() {
  build_program "$HERE/cases" "$1" "$2" "$2/cases" -lcmocka
  "$2/cases" "$3" "$2"
}

# The backend may need only what libtorch and the system have, and the front must export each function.
links_completely() {
  local folder needs exported
  folder=$(pkg-config --variable=libdir atenbind)
  [ "$SO" = so ] || skip "this uses ldd"
  needs=$(ldd -r "$folder/libatenbind.so" "$folder/libatenbind_backend.so" 2>&1)
  if grep -E 'undefined|not found' <<<"$needs"; then return 1; fi
  exported=$(nm -D --defined-only "$folder/libatenbind.so" | awk '{ print $2, $3 }' | sort)
  diff <(echo "$exported") <(sed -n 's/^ATB_API [^(]*\(atb_[a-z0-9_]*\)(.*/T \1/p' "$1"/include/atenbind/*.h | sort)
}

# AddressSanitizer must see libstdc++ at start-up to follow exceptions, and it must be libtorch's.
under_sanitizers() {
  local first=()
  install_shim "$1" "$2/sanitized" -Db_sanitize=address,undefined "${QUICK_BUILD[@]}" -Db_lundef=false -Dnn=disabled -Dweights=disabled
  [ ! -f "$LIBTORCH/lib/libstdc++.so.6" ] || first=("-Wl,--no-as-needed" "$LIBTORCH/lib/libstdc++.so.6" "-Wl,--allow-shlib-undefined,-rpath,$LIBTORCH/lib")
  export PKG_CONFIG_PATH=$2/sanitized/lib/pkgconfig
  build_program "$HERE/cases" "$1" "$2" "$2/cases-sanitized" -g -fsanitize=address,undefined ${first[@]+"${first[@]}"} -lcmocka
  # GCC 12's leak checker misreads the thread-local blocks of a library that was loaded late, and crashes.
  ATENBIND_ALLOCATOR=off ASAN_OPTIONS=allocator_may_return_null=1:intercept_tls_get_addr=0 UBSAN_OPTIONS=halt_on_error=1 LSAN_OPTIONS=suppressions=$HERE/leaks.txt \
    "$2/cases-sanitized" "$FIXTURES" "$2"
}

exits_with_its_status() {
  local manner status output
  build_program "$HERE/exits" "$1" "$2" "$2/exits"
  for manner in $(yes short elsewhere | head -n 15) long long long joined; do
    status=0
    output=$(timeout 60 "$2/exits" "$FIXTURES" "$manner" 2>"$2/exits.txt") || status=$?
    [ "$status $output" = "7 ended" ] || die "with $manner calls: status $status, output '$output', $(cat "$2/exits.txt")"
    [ "$manner" != long ] || grep -q 'exit handlers are skipped' "$2/exits.txt" || die "nothing said that handlers were skipped"
  done
}

memory_cases_pass() {
  local name
  [ "$SO" = so ] || skip "this reads /proc"
  build_program "$HERE/memory" "$1" "$2" "$2/memory"
  for name in counts gives_back sizes_that_grow raw_memory own_allocator turned_off budget accelerator holes forks; do
    "$2/memory" "$FIXTURES/libmyops.so" $name || die "the case $name failed"
  done
}

# A folder of our own stands in for the control groups, in a mount namespace.
budget_follows_the_container() {
  unshare --map-root-user --mount true || skip "no mount namespace can be made here"
  build_program "$HERE/memory" "$PACKAGE" "$1" "$1/memory"
  mkdir -p "$1/cgroup/memory"
  echo $((512 << 20)) | tee "$1/cgroup/memory.max" >"$1/cgroup/memory/memory.limit_in_bytes"
  # shellcheck disable=SC2016 # the inner shell expands them
  unshare --map-root-user --mount sh -c 'mount --bind "$1/cgroup" /sys/fs/cgroup && "$1/memory" "$2" print_budget' \
    sh "$1" "$FIXTURES/libmyops.so" | diff - <(echo "64 MB")
}

# everyday.h also uses generated names, so only its definitions count.
runtime_names_are_declared() {
  cd "$ROOT/targets/shim/include/atenbind" || return
  diff <({ sed 's#//.*##' abi.h values.h && grep -o '^static inline [^(]*' everyday.h; } | grep -ow 'atb_[a-z_]*' | sort -u) \
    <(grep -ow 'atb_[a-z_]*' "$ROOT/targets/c/runtime.lua" | sort -u)
}

# The cases cannot see these, since each ends the process.
shorthands_exit_with_a_place() {
  local name phrase output line
  build_program "$HERE/shorthands" "$1" "$2" "$2/shorthands" -std=c11 -pedantic -Wshadow
  "$2/shorthands" sound
  while read -r name phrase; do
    if output=$("$2/shorthands" "$name" 2>&1); then die "the case $name did not fail"; fi
    line=$(grep -n "\"$name\"" "$HERE/shorthands/main.c" | cut -d : -f 1)
    [[ $output == *"main.c:$((line + 1)): "*"$phrase"* ]] || die "the case $name said: $output"
  done <<'END'
operator cannot be multiplied
literal 3 elements do not fill the shape [2, 2]
item has 6 elements, not 1
array has 6 elements, not 8
dtype holds float32 elements, not float64
END
}

build_docs() {
  apt_install doxygen
  cd "$1" || return
  ATB_DOCS=$2/docs doxygen
  grep -q atb_gelu "$2"/docs/html/operators__f__to__k_8h.html
}

extra_checks() {
  check "c: runtime.lua lists the names of the hand-written headers" runtime_names_are_declared
  check "c: the shorthands work, and exit with the place of an error" shorthands_exit_with_a_place "$1" "$2"
  check "c: main returns while workers are inside operators" exits_with_its_status "$1" "$2"
  check "c: the allocator and the budget" memory_cases_pass "$1" "$2"
  check "c: the budget follows a container's limit" budget_follows_the_container "$2"
  check "c: the shim exports each function, and has no undefined symbol" links_completely "$1"
  check "c: the cases, with the shim under AddressSanitizer and UBSan" under_sanitizers "$1" "$2"
}

builds_with_cmake() {
  apt_install cmake
  cp "$HERE/smoke/main.c" "$1"
  printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(app C)' 'find_package(atenbind REQUIRED)' \
    'add_executable(app main.c)' 'target_link_libraries(app atenbind::atenbind)' >"$1/CMakeLists.txt"
  cmake -S "$1" -B "$1/build" -G Ninja "-DCMAKE_PREFIX_PATH=$(pkg-config --variable=prefix atenbind)"
  cmake --build "$1/build"
  "$1/build/app" | diff - "$ROOT/tests/reference/smoke.txt"
}

builds_with_pkg_config() {
  with_shim cc "$HERE/smoke/main.c" -o "$1/app"
  "$1/app" | diff - "$ROOT/tests/reference/smoke.txt"
}

consumer_checks() {
  check "c: a program built with pkg-config" builds_with_pkg_config "$2"
  check "c: a CMake project" builds_with_cmake "$2"
}

# scripts/lint runs clang-format and clang-tidy on all the C and C++.
lint_sources() { :; }
