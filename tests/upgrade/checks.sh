# shellcheck shell=bash

# shellcheck source=tests/upgrade/compilers.sh
source tests/upgrade/compilers.sh
# shellcheck source=tests/upgrade/shipping.sh
source tests/upgrade/shipping.sh

UPGRADE=$WORK/upgrade

judge() { python3 "$ROOT/tests/upgrade/judge.py" "$@"; }

# A maintainer's steps. The project has an extension with every kind of change, and old/ keeps it as it was.
upgrade_project() {
  local status=0
  rm -rf "$UPGRADE"/{old,new}
  mkdir -p "$UPGRADE"
  cp -R tests/upgrade/project "$UPGRADE/new"
  cd "$UPGRADE/new" || return
  cp -R "$ROOT/libtorch-decls/2.10.0" decls
  judge yaml old >kinds.yaml
  judge yaml new >next.yaml
  "$ATENBIND" generate
  cp -R . ../old
  "$ATENBIND" diff kinds.yaml next.yaml --format json >kinds.json
  "$ATENBIND" diff kinds.yaml next.yaml --format json --used-in kinds >kinds-used.json
  "$ATENBIND" diff decls 2.14.1 --format json --used-in . --fail-on-break >app.json || status=$?
  [ $status -eq 1 ]
  # The text names the same lines as the data.
  "$ATENBIND" diff decls 2.14.1 --used-in . | sed -n 's/^ *\([^ ]*:[0-9]*\): .*(breaks)$/\1/p' | sort -u >named
  python3 -c 'import json
for use in json.load(open("app.json"))["uses"]: use["breaks"] and print("%(file)s:%(line)d" % use)' | sort -u | diff - named
  cp "$ROOT/libtorch-decls/2.14.1/snapshot.txt" decls
  mv next.yaml kinds.yaml
  "$ATENBIND" generate
  "$ATENBIND" check
}

the_project_upgrades() { once upgrade upgrade_project; }

# A compiler's status says only that something is refused, and its lines say what.
refused() { (set +o pipefail && "refused_by_$TARGET") || true; }

verdicts_agree() {
  local source
  declare -F "refused_by_$TARGET" >/dev/null || skip "tests/upgrade has no callers in this language"
  the_project_upgrades
  cd "$UPGRADE/old" || return
  refused >"$TARGET.log"
  if grep . "$TARGET.log"; then die "the callers do not compile against the old binding"; fi
  cd "$UPGRADE/new" || return
  refused | tee "$TARGET.log"
  case $TARGET in c | go) source=kinds.$TARGET ;; fsharp) source=Kinds.fs ;; haskell) source=Kinds.hs ;; *) source=Kinds.swift ;; esac
  judge "$TARGET" "kinds/$source" "$TARGET.log"
}

# Without its `usage`, the Go target has only `signature`, which cannot show what Go converts by itself.
an_outside_target_is_judged() {
  the_project_upgrades
  cp -R targets/go "$SCRATCH/go"
  cp -R templates/go "$SCRATCH/go/templates"
  grep -v '^  usage = ' targets/go/target.lua >"$SCRATCH/go/target.lua"
  cd "$UPGRADE/old" || return
  "$ATENBIND" diff kinds.yaml next.yaml --format json --used-in kinds --target "$SCRATCH/go" >outside.json
  python3 -c 'import json
def broken(path): return {use["name"] for use in json.load(open(path))["uses"] if use["language"] == "go" and use["breaks"]}
difference = broken("outside.json") ^ broken("../new/kinds-used.json")
assert difference == {"k::int_to_scalar"}, difference'
}

# few_hunks_are_comments OLD NEW
few_hunks_are_comments() {
  local side target counts=()
  for side in 1 2; do "$ATENBIND" generate --no-config --decls "${!side}" -o "$SCRATCH/side$side"; done
  for target in $(all_targets); do
    counts+=("$( (diff -ruN -x .atenbind-files "$SCRATCH"/side{1,2}/"$target" || true) | awk -v name="$target" -f tests/upgrade/hunks.awk)") ||
      die "too many hunks change only comments: ${counts[*]}"
  done
  echo "# $(printf '%s, ' "${counts[@]}" | sed 's/, $//')"
}

# Older releases differ from newer ones above all in these.
with_older_habits() {
  mkdir -p "$SCRATCH/habits"
  sed -e 's/SymInt/int/g' -e '/^ *\(tags\|backends\|module\) /d' libtorch-decls/2.10.0/snapshot.txt >"$SCRATCH/habits/snapshot.txt"
  few_hunks_are_comments "$SCRATCH/habits" 2.14.1
}
