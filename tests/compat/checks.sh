# shellcheck shell=bash

FROZEN=$ROOT/tests/compat/0.1.0
FROZEN_SUM='2728279881 3179'
LISTERS=$ROOT/tests/compat/listers

frozen_data_is_unchanged() {
  local sum
  sum=$(cd "$FROZEN" && find . -type f -exec cksum {} + | LC_ALL=C sort | cksum)
  [ "$sum" = "$FROZEN_SUM" ] || die "tests/compat/0.1.0 has been edited: restore it, and mend what broke it"
}

# is_kept LISTING COMMAND...: the command must print each line of the frozen listing, and may add more.
is_kept() {
  local name=$1 today=$SCRATCH/$1.today
  shift
  "$@" | LC_ALL=C sort -u >"$today"
  gzip -dc "$FROZEN/listings/$name.gz" | awk -F '\t' '
    NR == FNR { kept[$0]; now[$1] = now[$1] "\n  today: " $2; next }
    { total++ }
    !($0 in kept) && lost++ < 15 { print "lost: " $1 " " $2 ($1 == "instance" ? "" : now[$1]) }
    END { print (lost ? lost " of " : "# all ") total + 0 " entries are " (lost ? "lost" : "kept"); exit lost || !total }' "$today" -
}

# generator_keeps commands|json|ids
generator_keeps() { is_kept "$1" python3 "$LISTERS/generator.py" "$1" "$ATENBIND" "$FROZEN/project/decls"; }

list_c() {
  has clang || apt_install clang
  "$PYTHON" "$LISTERS/c.py" "$PACKAGE/include"
}

list_go() {
  use_cache "$PACKAGE_WORK"
  go list -C "$PACKAGE" -export -deps -f '{{.ImportPath}} {{.Export}}' ./... |
    run_program "$LISTERS/go" lister atenbind/torch atenbind/torch/private
}

list_haskell() { "$PYTHON" "$LISTERS/haskell.py" "$(package_db "$PACKAGE_WORK")"; }

list_fsharp() { run_program "$LISTERS/fsharp" lister; }

list_swift() {
  local graphs=$SCRATCH/graphs module platform
  platform=$(swiftc -print-target-info | sed -n 's/.*"triple": "\(.*\)".*/\1/p')
  mkdir -p "$graphs"
  for module in Torch TorchPrivate; do
    swift symbolgraph-extract -module-name $module -target "$platform" -output-dir "$graphs" -skip-synthesized-members \
      -module-cache-path "$PACKAGE_WORK/modules" -I "$PACKAGE_WORK/build/release/Modules" -I "$PACKAGE"/Sources/C*/ \
      -I "$(pkg-config --variable=includedir atenbind)" >&2
  done
  "$PYTHON" "$LISTERS/swift.py" "$graphs"/*.json
}

use_released_package() {
  [ -d "$FROZEN/programs/$TARGET" ] || skip "0.1.0 had no such target"
  use_package
}

names_keep_their_signatures() {
  use_released_package
  is_kept "$TARGET" "list_$TARGET"
}

a_rename_is_caught() {
  local folder=$SCRATCH/renamed
  use_libtorch
  mkdir -p "$folder"
  echo 'names: {add.Tensor: plus}' >"$folder/atenbind.yaml"
  "$ATENBIND" generate --config "$folder/atenbind.yaml" --decls "$RELEASE" --target c
  PACKAGE=$folder/out/c
  if is_kept c list_c >"$folder/report"; then return 1; fi
  grep '^lost: atb_add ' "$folder/report"
}

# exits STATUS ARGUMENT...
exits() {
  local status=0
  "$ATENBIND" "${@:2}" || status=$?
  [ $status -eq "$1" ] || die "atenbind ${*:2} exits with $status, not $1"
}

the_project_generates() {
  use_libtorch
  cp -R "$FROZEN" "$SCRATCH/copy"
  cd "$SCRATCH/copy/project" || return
  exits 1 check
  exits 0 generate
  exits 0 check
  grep '^module example.org/app/tensors // overridden' places/go/go.mod
  grep '^package tensors' places/go/operators_a.go
  grep '^func AcmeTwist(' places/go/operators_a.go
  grep -r 'atb_vnorm(' places/c/include
  grep -r 'atb_private_foreach_add(' places/c/include
  if grep -r 'atb_relu(' places/c/include; then return 1; fi
  grep '^module Mine // overridden' generated/starter/enums.starter
  grep -rl '^namespace Acme$' generated/fsharp
  ls generated/{haskell/{tensors.cabal,src/Tensors.hs},fsharp/Acme.Tensors.fsproj,swift/Sources/Tensors}
  ln -s "$LIBTORCH" libtorch
  ln -s "$(find "${PYTHON%/bin/*}" -path '*/torchgen/packaged/ATen/native/native_functions.yaml' -print -quit)" .
  exits 0 generate --config libtorch.yaml
  grep '^func Relu(' from-libtorch/go/operators_r.go
  exits 0 check --no-config --decls "$RELEASE" --only relu --target=go --output from-libtorch
  exits 0 show add.Tensor
  exits 0 diff decls 2.10.0 --no-config --format markdown
  exits 2 generate --no-such-flag
  exits 2 ir --decls no-such-folder
}

# Each function that the starter writes, with its id and its body.
list_starter() {
  "$ATENBIND" generate --no-config --decls "$RELEASE" --target "$FROZEN/targets/starter" -o "$SCRATCH" >&2
  awk '/^function / { name = $2; sub(/\(.*/, "", name); text = "" } { text = text $0 }
    /^}/ { if (name) print (FILENAME ~ /runtime\.starter$/ ? "runtime." : "") name "\t" text; name = "" }' "$SCRATCH"/starter/*.starter
}

# It lists no feature, so it must see no function that it did not see then.
the_starter_generates() {
  is_kept starter list_starter
  gzip -dc "$FROZEN/listings/starter.gz" | diff - "$SCRATCH/starter.today"
}

# seen.txt is what atenbind 0.1.0 gave this target.
a_featureless_target_sees_the_same() {
  "$ATENBIND" generate --no-config --decls "$RELEASE" --target tests/compat/featureless -o "$SCRATCH"
  diff tests/compat/featureless/seen.txt "$SCRATCH/featureless/seen.txt"
}

# Go's cases, but for those that pin a fault which has since been mended. The slow group, memory,
# runs only on the outside target, whose collector nothing else tests.
old_cases_pass() {
  local group program=$PACKAGE_WORK/frozen-${PACKAGE_NAME}cases
  build_program "$1" "$PACKAGE" "$PACKAGE_WORK" "$program"
  for group in values errors runtime files threads ${PACKAGE_NAME:+memory}; do
    "$program" "$FIXTURES" "$SCRATCH" "$group" >"$program.txt" || [ $? -eq 1 ]
    grep '^cases: [1-9]' "$program.txt"
    if grep ^FAILED "$program.txt" | grep -vFf <(sed -n 's/\t.*/:/p' tests/compat/mended.txt); then return 1; fi
  done
}

# program_runs FOLDER: one of the frozen programs. The examples are judged as today's are.
program_runs() {
  local name=${1##*/}
  local run=(run_program "$1" "frozen-$PACKAGE_NAME$name") judge=("$PYTHON" tests/reference/judge.py "$name" "$FIXTURES")
  case $name in
    lstm) "${run[@]}" "$ROOT/examples/text.txt" 150 | "${judge[@]}" ;;
    attention) "${run[@]}" "$FIXTURES/attention.safetensors" | "${judge[@]}" ;;
    serve) "${run[@]}" "$FIXTURES/model.pt2" | "${judge[@]}" ;;
    cases) old_cases_pass "$1" ;;
    *) "${run[@]}" | diff - "$1.txt" ;;
  esac
}

run_frozen_programs() {
  local program
  for program in "$FROZEN/programs/$TARGET"/*/; do
    check "the program $(basename "$program") of 0.1.0" program_runs "${program%/}"
  done
}

old_programs_run() {
  use_fixtures
  use_released_package
  PACKAGE_NAME=
  run_frozen_programs
}

the_old_go_target_works() {
  use_fixtures
  use_package
  PACKAGE=$WORK/compat/go PACKAGE_NAME=outside-
  "$ATENBIND" generate --no-config --decls "$RELEASE" --target "$FROZEN/targets/go" -o "$WORK/compat"
  build_package "$PACKAGE" "$PACKAGE_WORK"
  run_frozen_programs
}
