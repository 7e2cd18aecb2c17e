# shellcheck shell=bash
# reading a real libtorch: the snapshot, each source alone, and the order of entries

yaml_of() { find "$1" -path '*/torchgen/packaged/ATen/native/native_functions.yaml' | head -n 1; }

schemas_in() { sed -n 's/^operator //p' "$1/snapshot.txt" | LC_ALL=C sort; }

# import_matches_libtorch FOLDER: imports LIBTORCH there, and compares with libtorch's own list.
import_matches_libtorch() {
  "$ATENBIND" import --libtorch "$LIBTORCH" -o "$1"
  list_operators "$1/registered.txt"
  schemas_in "$1" | diff - "$1/registered.txt"
  echo "# $(wc -l <"$1/registered.txt") schemas print back as libtorch lists them"
}

snapshot_is_reproduced() {
  import_matches_libtorch "$IMPORT/both"
  diff "$IMPORT/both/snapshot.txt" "libtorch-decls/$RELEASE/snapshot.txt"
}

# What only the YAML adds, and what only the headers do, is left out.
signatures() {
  "$ATENBIND" ir --no-config "$@" | sed -n '/^  "operators"/,/^  "runtime"/p' |
    grep -E '"(name|schema|short_name|overloadable|type|text|id|c_signature)":'
}

each_source_is_enough() {
  mkdir -p "$IMPORT/headers only é/libtorch"
  ln -sfn "$LIBTORCH/include" "$IMPORT/headers only é/libtorch/include"
  signatures >"$IMPORT/both.txt"
  [ "$(grep -c '"schema"' "$IMPORT/both.txt")" -gt 3000 ]
  signatures --libtorch "$IMPORT/headers only é" 2>"$IMPORT/note" | diff - "$IMPORT/both.txt"
  grep "no native_functions.yaml" "$IMPORT/note"
  signatures --yaml "$YAML" 2>"$IMPORT/note" | diff - "$IMPORT/both.txt"
  grep "without headers" "$IMPORT/note"
}

order_does_not_matter() {
  "$PYTHON" -c 'import random, re, sys
entries = re.split("(?m)^(?=- func)", open(sys.argv[1]).read() + "\n")
random.Random(1).shuffle(entries)
print("".join(entries))' "$YAML" >"$IMPORT/shuffled.yaml"
  ! cmp -s "$IMPORT/shuffled.yaml" "$YAML" || return
  "$ATENBIND" check --libtorch "$LIBTORCH" --yaml "$IMPORT/shuffled.yaml"
}

mixed_sources_are_refused() {
  local status=0
  sed 's/^- func: relu(Tensor self)/- func: relu(Tensor self, int novel=0)/' "$YAML" >"$IMPORT/other.yaml"
  "$ATENBIND" import --libtorch "$LIBTORCH" --yaml "$IMPORT/other.yaml" -o "$IMPORT/mixed" 2>"$IMPORT/note" || status=$?
  [ $status -eq 2 ]
  [ ! -e "$IMPORT/mixed" ]
  [ "$(grep -c error: "$IMPORT/note")" -eq 1 ]
  grep "different release" "$IMPORT/note"
}

says() { "${@:2}" 2>&1 | grep "$1"; }

the_environment_is_searched() {
  local prefix=$LIBTORCH
  unset LIBTORCH CONDA_PREFIX
  LIBTORCH=$prefix says "from LIBTORCH" "$ATENBIND" import -o "$IMPORT/found"
  CONDA_PREFIX=$prefix says "from CONDA_PREFIX" "$ATENBIND" doctor
  PATH=$(dirname "$PYTHON"):$PATH says "from the current Python" "$ATENBIND" doctor
}

# The guide's project starts on the older bundled release. Building the shim is the other suites' job.
the_upgrade_guide_works() {
  local status=0
  mkdir -p "$IMPORT/project/src"
  cd "$IMPORT/project" || return
  git init -q .
  ln -s "$(dirname "$(dirname "$PYTHON")")" .venv
  export PATH=$BUILD:$PATH
  doc_blocks docs/upgrading.md "Setting up" sh | sh -e
  cp "$ROOT/libtorch-decls/2.10.0/snapshot.txt" decls
  atenbind check >/dev/null || status=$?
  [ $status -eq 1 ]
  doc_blocks docs/upgrading.md Upgrading sh | grep -v install.sh | sh -e
  grep "^## libtorch 2.10.0 to $RELEASE" pull-request.md
  atenbind check
}

run_suite() {
  use_libtorch
  IMPORT=$WORK/import YAML=$(yaml_of "$(dirname "$(dirname "$PYTHON")")")
  [ -f "$YAML" ] || die "the tests' libtorch has no native_functions.yaml"
  rm -rf "$IMPORT"
  mkdir -p "$IMPORT"
  check "import reproduces the committed snapshot" snapshot_is_reproduced
  check "the headers alone, and the YAML alone, give the same signatures" each_source_is_enough
  check "a shuffled YAML gives the same bytes" order_does_not_matter
  check "sources from different releases get one error" mixed_sources_are_refused
  check "the commands of docs/upgrading.md" the_upgrade_guide_works
  check "a libtorch is found without the flag" the_environment_is_searched
}
