# shellcheck shell=bash
# How the harness builds Haskell. docs/adding-a-target.md describes these functions.

toolchain_setup() {
  if ! has ghc || ! has cabal || ! version_at_least "$(ghc --numeric-version)" 9.0; then
    apt_install ghc cabal-install
  fi
  ghc-pkg latest hspec >/dev/null 2>&1 || apt_install libghc-hspec-dev
}

# in_project FOLDER ARGUMENT...: runs cabal there with a home of its own, and no Hackage.
in_project() (
  cd "$1" || return
  CABAL_DIR=$PWD/cabal-home cabal --config-file=/dev/null "${@:2}"
)

package_name() { basename "$1"/*.cabal .cabal; }

package_db() { echo "$1/dist-newstyle/packagedb/ghc-$(ghc --numeric-version)"; }

build_package() {
  local project
  mkdir -p "$2"
  project=$(printf 'packages: "%s"\n\npackage %s\n  ghc-options: -Werror\n' "$1" "$(package_name "$1")")
  # These only show that a package compiles and gives the right answers.
  case $2 in "$WORK"/extension/* | "$WORK"/releases/* | "$WORK"/registered/*) project+=$'\n  optimization: False' ;; esac
  [ "$(cat "$2/cabal.project" 2>/dev/null)" = "$project" ] || printf '%s\n' "$project" >"$2/cabal.project"
  quietly in_project "$2" build --offline all
}

# compile SOURCE PACKAGE WORK OUTPUT FLAG...: programs that are only linked differently share objects.
compile() {
  local objects
  objects=$3/programs/${1##*/}-$(cksum <<<"$1" | cut -d ' ' -f 1)
  mkdir -p "$objects"
  ghc -v0 -Wall -Werror -package-env - -package-db "$(package_db "$3")" -package "$(package_name "$2")" \
    -i"$1" -outputdir "$objects" "${@:5}" "$1/Main.hs" -o "$4"
}

# The parallel collector spins while it waits, which is slow on a busy machine.
build_program() { compile "$@" -threaded -rtsopts "-with-rtsopts=-N2 -qg"; }

# The cases join the project of build_package. A flag given to cabal would apply to the package too,
# and build it again. HSPEC_OPTIONS=--match=/callbacks/ runs only some.
run_cases() {
  printf '%s\n' "$(cat "$2/cabal.project")" "packages: \"$HERE/cases\"" 'package cases' '  tests: True' \
    '  optimization: False' '  test-show-details: direct' >"$2/cases.project"
  FIXTURES=$3 SCRATCH=$2 in_project "$2" test --project-file=cases.project --offline -j1 cases |
    sed -E 's/^([0-9]+) examples?,/# \1 cases,/'
}

# Cabal's own warnings come from being offline, and from the library `shim`, which has no module.
build_docs() {
  local log=$2/haddock.log
  apt_install ghc-doc # to link to base
  rm -rf "$2/haddock"
  in_project "$2" haddock --offline --builddir=haddock --disable-optimization "$(package_name "$1")" >"$log" 2>&1 ||
    die "$(cat "$log")"
  grep -q "^ 100% .* in 'Torch'$" "$log"
  ! grep -iE -A 8 'warning|^ +[0-9]{1,2}% ' <(grep -vE -e '^Warning: (No remote package|Haddocks are being requested)' \
    -e '^Warning: The (package has an extraneous|documentation for the following)' "$log") || die "Haddock complains"
  grep -q 'torch.nn.functional.gelu.html' "$2"/haddock/build/*/*/*/noopt/doc/html/*/Torch.html
}

in_ghci() { ghci -v0 -ignore-dot-ghci -package-env - -package-db "$(package_db "$1")" -package torch 2>&1; }

# An editor's hover reads the same text from the same interface files.
ghci_shows_docs() {
  local text wanted
  text=$(printf '%s\n' 'import qualified Torch as T' ':doc T.geluWith' ':doc T.geluApproximate' ':doc T.DeviceCpu' | in_ghci "$2")
  for wanted in 'It weights each element' 'By default approximate' functional.gelu.html Default: '@DeviceCpu@ is'; do
    grep -qF "$wanted" <<<"$text" || die "no '$wanted' in: $text"
  done
}

ghci_prints_a_tensor() {
  printf '%s\n' 'import qualified Torch as T' 'x <- T.arange 3' 'T.add x x' | in_ghci "$2" |
    diff - <(echo "tensor([0, 2, 4])")
}

incomplete_matches_are_seen() {
  local text wanted
  text=$(printf '%s\n' ':set -Wincomplete-patterns -fmax-uncovered-patterns=20' 'import Torch' \
    'f x = case x of { BoolScalar _ -> 0; IntScalar _ -> 1; FloatScalar _ -> 2; ComplexScalar _ -> 3 }' \
    'g x = case x of NoneValue -> 0' | in_ghci "$2")
  for wanted in UnsignedScalar UnsignedValue ScriptObjectValue; do
    grep -qw $wanted <<<"$text" || die "no warning names $wanted: $text"
  done
}

# The runtime is whole in any subset, and the generated modules are all alike.
current_ghc_runs() {
  local tools=$CACHE/ghc-9.10 operator only=()
  [ "$(uname -sm)" = "Linux x86_64" ] || skip "conda-forge's GHC 9.10 is tested only on x86-64 Linux"
  conda_install ghc-9.10 ghc-bootstrap=9.10.1 cabal=3.14
  # It is set up for conda's Clang, but crashes if that one's sysroot is installed. So it gets the system's GCC.
  sed -i -E -e 's/x86_64-conda-linux-gnu-//; s/"clang\+\+"/"g++"/; s/"clang"/"gcc"/' \
    -e 's/(--target=|--sysroot=|-Qunused|-Wno-invalid-pp|-Wno-unicode)[^ "]*//g' "$tools"/ghc-bootstrap/lib/ghc-*/lib/settings
  export PATH=$tools/ghc-bootstrap/bin:$tools/bin:$PATH
  ghc-pkg recache
  ghc --numeric-version | grep '^9\.10\.'
  for operator in requires_grad_ transpose matmul detach sum select lstm conv2d randint _foreach_add; do
    only+=(--only "$operator")
  done
  "$ATENBIND" generate --no-config --decls "$RELEASE" --target haskell "${only[@]}" -o "$1"
  build_package "$1/haskell" "$1"
  build_program "$HERE/smoke" "$1/haskell" "$1" "$1/smoke"
  "$1/smoke" | diff - "$ROOT/tests/reference/smoke.txt"
}

extra_checks() {
  check "haskell: GHC 9.10 builds a subset, and the smoke program" current_ghc_runs "$2/ghc-9.10"
  check "haskell: ghci prints a tensor" ghci_prints_a_tensor "$1" "$2"
  check "haskell: the compiler warns of a match that leaves a case out" incomplete_matches_are_seen "$1" "$2"
  check "haskell: ghci shows a sentence, the defaults and a link" ghci_shows_docs "$1" "$2"
}

fresh_project_runs() {
  mkdir -p "$2/app"
  cp "$HERE/smoke/Main.hs" "$2/app"
  printf 'packages: . "%s"\noptimization: False\n' "$1" >"$2/app/cabal.project"
  cat >"$2/app/app.cabal" <<'END'
cabal-version: 2.4
name: app
version: 0

executable app
  main-is: Main.hs
  build-depends: base, torch
  ghc-options: -threaded
  default-language: Haskell2010
END
  in_project "$2/app" run -v0 app | diff - "$ROOT/tests/reference/smoke.txt"
}

repl_runs() { echo main | in_project "$2/app" repl -v0 app | diff - "$ROOT/tests/reference/smoke.txt"; }

# They join the fresh project, so that the package is compiled once.
examples_build() {
  printf 'packages: "%s"\n' "$ROOT/examples/haskell" >"$2/app/cabal.project.local"
  quietly in_project "$2/app" build examples
}

consumer_checks() {
  check "haskell: a fresh cabal project" fresh_project_runs "$1" "$2"
  check "haskell: cabal repl in that project" repl_runs "$1" "$2"
  check "haskell: the examples build as they stand" examples_build "$1" "$2"
}

has_no_warnings() { compile "$1" "$ROOT/out/haskell" "$2" "$2/linted" -fno-code -i"$HERE/cases"; }

lint_sources() {
  local program
  check "ghc -Wall out/haskell" build_package "$ROOT/out/haskell" "$1"
  for program in "$HERE"/{cases/main,*}/Main.hs "$ROOT"/examples/haskell/*/Main.hs; do
    program=${program%/Main.hs}
    # These need packages of their own, and their tests build them with -Werror.
    case ${program##*/} in extension | registered) continue ;; esac
    check "ghc -Wall ${program#"$ROOT"/}" has_no_warnings "$program" "$1"
  done
}
