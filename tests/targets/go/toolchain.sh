# shellcheck shell=bash
# How the harness builds Go. docs/adding-a-target.md describes these functions.
#
# Each runs under `set -e`, with the helpers of scripts/lib, HERE as this folder, and
# PKG_CONFIG_PATH leading to a shim. PACKAGE is a generated package. WORK is a folder for all that
# is built from it: nothing is written inside PACKAGE or SOURCE. All paths are absolute.

# Finds or installs the compiler, and exports what the other functions need. Calls `skip REASON`
# if the language is optional and missing.
toolchain_setup() {
  local have
  have=$(go env GOVERSION 2>/dev/null) || have=go0
  if ! version_at_least "${have#go}" 1.25; then
    conda_install go go-nocgo=1.26
    export PATH=$CACHE/go/bin:$PATH CC=${CC:-cc}
  fi
  export CGO_ENABLED=1 GOFLAGS=-buildvcs=false GOPROXY=off GOTOOLCHAIN=local GOWORK=off
}

# Go's cache does not notice that pkg-config gives another answer, so each WORK has its own.
use_cache() { export GOCACHE=$1/cache; }

# build_package PACKAGE WORK: compiles it with warnings as errors. The benchmark times this.
build_package() {
  use_cache "$2"
  go build -C "$1" ./...
}

# build_program SOURCE PACKAGE WORK OUTPUT: makes OUTPUT an executable from the sources that lie
# in the folder SOURCE. It may count on build_package having run.
build_program() {
  make_module "$1" "$2" "$3" "${4##*/}"
  go build -C "$3/programs/${4##*/}" -o "$4" .
}

# make_module SOURCE PACKAGE WORK NAME: copies the sources to the module WORK/programs/NAME.
make_module() {
  local module=$3/programs/$4 path
  use_cache "$3"
  rm -rf "$module"
  mkdir -p "$module"
  cp "$1"/*.go "$module"
  path=$(sed -n 's/^module //p' "$2/go.mod")
  printf 'module program\n\ngo 1.25\n\nrequire %s v0.0.0\n\nreplace %s => "%s"\n' "$path" "$path" "$2" >"$module/go.mod"
}

# build_cases PACKAGE WORK OUTPUT [FLAG]...: the cases as one executable, which takes the flags of
# `go test`, such as -test.run. cases/main_test.go lists the variables that it reads.
build_cases() {
  make_module "$HERE/cases" "$1" "$2" "${3##*/}"
  go test -C "$2/programs/${3##*/}" -c -vet=off "${@:4}" -o "$3" .
}

# run_cases PACKAGE WORK FIXTURES: runs them all, and leaves WORK/written.safetensors.
run_cases() {
  build_cases "$1" "$2" "$2/cases"
  ATB_FIXTURES=$3 ATB_OUTPUT=$2 "$2/cases" -test.v | tee "$2/cases.txt"
  echo "# $(grep -c '^  *--- PASS' "$2/cases.txt") cases, and $(grep -c -- '--- SKIP' "$2/cases.txt" || true) skipped"
}

# build_docs PACKAGE WORK: every public name has documentation, and `go doc` shows it.
build_docs() {
  local hover
  build_program "$HERE/godoc" "$1" "$2" "$2/godoc"
  "$2/godoc" "$1"
  hover=$(go doc -C "$1" . Tensor.Gelu)
  [[ $hover == *See*https://*gelu.html* ]] || die "go doc gives no link: $hover"
}

is_formatted() {
  local files
  files=$(gofmt -l "$@")
  [ -z "$files" ] || die "gofmt would change: $files"
}

runtime_names_are_declared() {
  build_program "$HERE/names" "$1" "$2" "$2/names"
  "$2/names" "$ROOT/targets/go"
}

# The package that tells goroutines apart has no cgo, so it can be checked for any processor.
other_processors_compile() {
  local processor
  for processor in arm64 riscv64; do
    GOOS=linux GOARCH=$processor CGO_ENABLED=0 go vet -C "$1" ./internal/goroutine
  done
}

race_detector_is_silent() {
  build_cases "$1" "$2" "$2/cases-race" -race -gcflags='atenbind/torch=-N -l'
  "$2/cases-race" -test.run 'TestThreads|TestCallback|TestSharing'
}

# extra_checks PACKAGE WORK: what only this language has. Each is `check NAME COMMAND...`.
# FIXTURES is the folder that tests/reference/make_fixtures.py wrote.
extra_checks() {
  use_cache "$2"
  check "go: the package is gofmt-clean" is_formatted "$1"
  check "go: the package passes go vet" go vet -C "$1" ./...
  check "go: runtime.lua lists what the runtime exports" runtime_names_are_declared "$1" "$2"
  check "go: goroutines are told apart on arm64 and riscv64 too, as far as go vet sees" other_processors_compile "$1"
  check "go: the cases with threads and callbacks, under -race" race_detector_is_silent "$1" "$2"
}

fresh_module_runs() {
  mkdir -p "$2/module"
  cd "$2/module" || return
  cp "$HERE/smoke/main.go" .
  go mod init consumer
  go mod edit -require atenbind/torch@v0.0.0 -replace "atenbind/torch=$1"
  go run . | diff - "$ROOT/tests/reference/smoke.txt"
}

# consumer_checks PACKAGE WORK: a new user's own project, made as the guide says in the empty
# folder WORK, outside the checkout.
consumer_checks() {
  use_cache "$2"
  check "go: a fresh module" fresh_module_runs "$1" "$2"
  check "go: the examples build as they stand" go build -C "$ROOT/examples/go" -o "$2/examples/" ./...
}

# lint_sources WORK: lints the language's hand-written files.
lint_sources() {
  local program
  check "gofmt" is_formatted "$ROOT/targets/go" "$HERE" "$ROOT/examples/go"
  python3 "$ROOT/tests/manual/blocks.py" extract go "$1/linted"
  for program in "$HERE"/*/ "$ROOT/tests/compat/listers/go/" "$ROOT"/examples/go/*/ "$1"/linted/*/; do
    case $program in
      # These have packages of their own, which their tests generate.
      "$HERE"/conformance/ | "$HERE"/plans/ | "$HERE"/extension/ | "$HERE"/registered/) continue ;;
    esac
    check "go vet ${program#"$ROOT"/}" vet_program "$program" "$1"
  done
}

vet_program() {
  make_module "$1" "$ROOT/out/go" "$2" vetted
  go vet -C "$2/programs/vetted" .
}
