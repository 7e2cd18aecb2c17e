# shellcheck shell=bash

use_yaml() {
  use_libtorch
  YAML=$(find "${PYTHON%/bin/*}" -path '*/torchgen/packaged/ATen/native/native_functions.yaml' -print -quit)
  [ -f "$YAML" ] || die "the tests' libtorch has no native_functions.yaml"
}

schemas_in() { sed -n 's/^operator //p' "$1/snapshot.txt" | LC_ALL=C sort; }

# import_matches_libtorch FOLDER: imports LIBTORCH there, and compares with libtorch's own list.
import_matches_libtorch() {
  "$ATENBIND" import --libtorch "$LIBTORCH" -o "$1"
  list_operators "$1/registered.txt"
  schemas_in "$1" | diff - "$1/registered.txt"
  echo "# $(wc -l <"$1/registered.txt") schemas print back as libtorch lists them"
}

snapshot_is_reproduced() {
  use_libtorch
  import_matches_libtorch "$SCRATCH/both"
  diff "$SCRATCH/both/snapshot.txt" "libtorch-decls/$RELEASE/snapshot.txt"
}

# What only the YAML adds, and what only the headers do, is left out.
signatures() {
  "$ATENBIND" ir --no-config "$@" | sed -n '/^  "operators"/,/^  "runtime"/p' |
    grep -E '"(name|schema|short_name|overloadable|type|text|id|c_signature)":'
}

each_source_is_enough() {
  use_yaml
  mkdir -p "$SCRATCH/headers only é/libtorch"
  ln -sfn "$LIBTORCH/include" "$SCRATCH/headers only é/libtorch/include"
  signatures >"$SCRATCH/both.txt"
  [ "$(grep -c '"schema"' "$SCRATCH/both.txt")" -gt 3000 ]
  signatures --libtorch "$SCRATCH/headers only é" 2>"$SCRATCH/note" | diff - "$SCRATCH/both.txt"
  grep "no native_functions.yaml" "$SCRATCH/note"
  signatures --yaml "$YAML" 2>"$SCRATCH/note" | diff - "$SCRATCH/both.txt"
  grep "without headers" "$SCRATCH/note"
}

order_does_not_matter() {
  use_yaml
  "$PYTHON" -c 'import random, re, sys
entries = re.split("(?m)^(?=- func)", open(sys.argv[1]).read() + "\n")
random.Random(1).shuffle(entries)
print("".join(entries))' "$YAML" >"$SCRATCH/shuffled.yaml"
  ! cmp -s "$SCRATCH/shuffled.yaml" "$YAML" || return
  "$ATENBIND" check --libtorch "$LIBTORCH" --yaml "$SCRATCH/shuffled.yaml"
}

mixed_sources_are_refused() {
  use_yaml
  local status=0
  sed 's/^- func: relu(Tensor self)/- func: relu(Tensor self, int novel=0)/' "$YAML" >"$SCRATCH/other.yaml"
  "$ATENBIND" import --libtorch "$LIBTORCH" --yaml "$SCRATCH/other.yaml" -o "$SCRATCH/mixed" 2>"$SCRATCH/note" || status=$?
  [ $status -eq 2 ]
  [ ! -e "$SCRATCH/mixed" ]
  [ "$(grep -c error: "$SCRATCH/note")" -eq 1 ]
  grep "different release" "$SCRATCH/note"
}

the_environment_is_searched() {
  use_libtorch
  local prefix=$LIBTORCH
  unset LIBTORCH CONDA_PREFIX
  LIBTORCH=$prefix says "from LIBTORCH" "$ATENBIND" import -o "$SCRATCH/found"
  CONDA_PREFIX=$prefix says "from CONDA_PREFIX" "$ATENBIND" doctor
  PATH=$(dirname "$PYTHON"):$PATH says "from the current Python" "$ATENBIND" doctor
}

# The guide's project starts on the older bundled release. Building the shim is the other suites' job.
the_upgrade_guide_works() {
  use_libtorch
  local status=0
  mkdir -p "$SCRATCH/project/src"
  cd "$SCRATCH/project" || return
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
