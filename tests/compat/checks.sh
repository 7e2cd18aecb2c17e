# shellcheck shell=bash

FIRST=$ROOT/tests/compat/0.1.0
FROZEN_SUM='521786680 3341'
LISTERS=$ROOT/tests/compat/listers

frozen_data_is_unchanged() {
  local sum
  sum=$(cd tests/compat && find [0-9]* -type f -exec cksum {} + | LC_ALL=C sort | cksum)
  [ "$sum" = "$FROZEN_SUM" ] || die "a release's folder has been edited: restore it, and mend what broke it"
}

# The first column of the table of removed and changed names, in the changelog's newest section.
# shellcheck disable=SC2016 # these are Markdown's backticks
accepted_names() {
  awk -F '|' '/^## / && sections++ { exit } /^### / { is_table = /Removed and changed names/ } is_table { print $2 }' \
    "${CHANGELOG:-$ROOT/CHANGELOG.md}" | { grep -o '`[^`]*`' || true; } | tr -d '`' | xargs
}

# is_kept LISTING COMMAND...: the command must print each line of the listing that the changelog does not
# account for, and may add more.
is_kept() {
  local name=$1 today=$SCRATCH/$1.today
  shift
  "$@" | LC_ALL=C sort -u >"$today"
  gzip -dc "$ROOT/tests/compat/names/$name.gz" | awk -F '\t' -v accepted="$(accepted_names)" '
    function is_accepted(name,    names, i) {
      for (i = split(accepted, names, " "); i; i--) if (index("." name ".", "." names[i] ".")) return 1
    }
    NR == FNR { kept[$0]; now[$1] = now[$1] "\n  today: " $2; next }
    { total++; head = $2; sub(/.*=> /, "", head); split(head, words, " ") }
    !($0 in kept) && is_accepted($1 == "instance" ? words[1] : $1) { changed++; next }
    !($0 in kept) && lost++ < 15 { print "lost: " $1 " " $2 ($1 == "instance" ? "" : now[$1]) }
    END { print "# of " total + 0 " entries, " changed + 0 " are in the changelog and " lost + 0 " are lost"; exit lost || !total }' "$today" -
}

# generator_keeps commands|json|ids
generator_keeps() { is_kept "$1" python3 "$LISTERS/generator.py" "$1" "$ATENBIND" "$FIRST/project/decls"; }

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

names_keep_their_signatures() {
  [ -f "tests/compat/names/$TARGET.gz" ] || skip "no release has had this target"
  use_package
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
  # shellcheck disable=SC2016 # these are Markdown's backticks
  sed '/^### Removed and changed names/a | `atb_add`, `atb_add_options` | |' CHANGELOG.md >"$folder/CHANGELOG.md"
  CHANGELOG=$folder/CHANGELOG.md is_kept c list_c >"$folder/report" || true
  if grep '^lost: atb_add ' "$folder/report"; then return 1; fi
}

# exits STATUS ARGUMENT...
exits() {
  local status=0
  "$ATENBIND" "${@:2}" || status=$?
  [ $status -eq "$1" ] || die "atenbind ${*:2} exits with $status, not $1"
}

the_project_generates() {
  use_libtorch
  cp -R "$FIRST" "$SCRATCH/copy"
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
  "$ATENBIND" generate --no-config --decls "$RELEASE" --target "$FIRST/targets/starter" -o "$SCRATCH" >&2
  awk '/^function / { name = $2; sub(/\(.*/, "", name); text = "" } { text = text $0 }
    /^}/ { if (name) print (FILENAME ~ /runtime\.starter$/ ? "runtime." : "") name "\t" text; name = "" }' "$SCRATCH"/starter/*.starter
}

the_starter_generates() { is_kept starter list_starter; }

checkpoints_open() {
  local folder
  for folder in tests/compat/[0-9]*/stored; do with_shim_python tests/compat/stored.py check "$folder"; done
}

# program_runs RELEASE FOLDER: one of the frozen programs, after the upgrade steps. An example is judged as today's is.
program_runs() {
  local name=${2##*/} copy=$SCRATCH/$1/${2##*/} file
  local run=(run_program "$copy" "frozen-${1//./-}-$name") judge=("$PYTHON" tests/reference/judge.py "$name" "$FIXTURES")
  mkdir -p "$copy"
  for file in "$2"/*; do sed -f tests/compat/upgrade.sed "$file" >"$copy/${file##*/}"; done
  case $name in
    lstm) "${run[@]}" "$ROOT/examples/text.txt" 150 | "${judge[@]}" ;;
    attention) "${run[@]}" "$FIXTURES/attention.safetensors" | "${judge[@]}" ;;
    serve) "${run[@]}" "$FIXTURES/model.pt2" | "${judge[@]}" ;;
    *) "${run[@]}" | diff - "$2.txt" ;;
  esac
}

old_programs_run() {
  local program release programs
  programs=$(compgen -G "tests/compat/[0-9]*/programs/$TARGET/*/") || skip "no release has had this target"
  use_fixtures
  use_package
  for program in $programs; do
    release=$(cut -d / -f 3 <<<"$program")
    check "the program $(basename "$program") of $release" program_runs "$release" "${program%/}"
  done
}
