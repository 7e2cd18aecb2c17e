# shellcheck shell=bash

# shellcheck source=tests/cli/projects.sh
source tests/cli/projects.sh
# shellcheck source=tests/cli/reports.sh
source tests/cli/reports.sh

# in_empty_folder COMMAND...
in_empty_folder() {
  local folder
  folder=$(mktemp -d "${TMPDIR:-/tmp}/atenbind é test.XXXXXX")
  # shellcheck disable=SC2064 # the folder is known now
  trap "rm -rf '$folder'" EXIT
  cd "$folder" || return
  "$@"
}

# gives STATUS TEXT ARGUMENT...: atenbind must exit with STATUS, and print TEXT.
gives() {
  local wanted=$1 text=$2 output status=0
  shift 2
  output=$("$ATENBIND" "$@" 2>&1) || status=$?
  if [ "$status" -eq "$wanted" ] && [[ $output == *"$text"* ]]; then return; fi
  printf 'atenbind %s\nshould give status %s and "%s", but gave %s:\n%s\n' "$*" "$wanted" "$text" "$status" "$output"
  return 1
}

# lacks TEXT COMMAND...: the command must succeed, and not print TEXT.
lacks() {
  local output
  output=$("${@:2}")
  [[ $output != *"$1"* ]] || die "${*:2} should not print '$1', but printed: $output"
}

schemas() { printf -- '- func: %s\n' "$@"; }

fingerprint() { find "$1" -type f -exec cksum {} + | sort; }

two_operators() { schemas 'alpha(Tensor self) -> Tensor' 'zeta(Tensor self, int n=1) -> Tensor'; }

usage_is_explained() {
  local command commands flag manual
  manual=$(tr -d '\134' <"$ROOT/docs/atenbind.1")
  gives 0 "atenbind 0." --version
  gives 2 "Commands:"
  commands=$("$ATENBIND" --help | sed -n 's/^  \([a-z-]*\) .*/\1/p' | grep .)
  for command in $commands; do
    gives 0 "  atenbind $command" "$command" --help
    grep -q "^.BR $command " <<<"$manual"
    for flag in $("$ATENBIND" help "$command" | sed -n 's/^  \(--[a-z-]*\) .*/\1/p'); do grep -q -e "$flag" <<<"$manual"; done
  done
  gives 2 "did you mean 'generate'?" genrate
  gives 2 "did you mean '--target'?" generate --taget go
  gives 2 "did you mean 'haskell'?" generate --target haskel
  gives 2 "did you mean 'softmax'?" show softmx
  gives 2 "matches no operator; did you mean 'matmul'?" generate --only matmull
  gives 2 "--only takes GLOB" generate --only
  gives 2 "needs -o DIR" import
  gives 0 "func (t *Tensor) SumDim(dim []int, options ...SumDimOptions) *Tensor" show sum
  [ -z "$(ls)" ]
}

bad_input_leaves_the_output() {
  two_operators >ops.yaml
  gives 0 "2 operators" generate --yaml ops.yaml
  fingerprint out >before
  printf -- '- func: %s\n' 'broken(Tensor self -> Tensor' 'novel(Tensor self, Widget w) -> Tensor' >>ops.yaml
  gives 2 "ops.yaml:3:28: error: malformed schema of 'broken'" generate --yaml ops.yaml
  gives 2 "ops.yaml:4:28: error: operator 'novel': unknown type 'Widget'" generate --yaml ops.yaml
  fingerprint out | diff - before
  sed -i.bak /broken/d ops.yaml
  gives 0 "operators skipped (1): novel" generate --yaml ops.yaml --keep-going
  fingerprint out | diff - before
  head -c 34000000 /dev/zero >huge.yaml
  gives 2 "over the limit of 32 MiB" ir --yaml huge.yaml
}

check_tells_what_to_run() {
  local flags=(--target go --only 'a*' -o 'my out')
  gives 1 "missing: my out/go/go.mod" check "${flags[@]}"
  [ -z "$(ls)" ]
  gives 0 "files written" generate "${flags[@]}"
  gives 0 "up to date" check "${flags[@]}"
  gives 0 ": 0 files written, 0 removed" generate "${flags[@]}"
  echo '// mine' | tee -a 'my out/go/go.mod' >'my out/go/mine.go'
  gives 1 $'\n-// mine\n' check "${flags[@]}"
  gives 1 "run: atenbind generate --target go --only 'a*' -o 'my out'" check "${flags[@]}"
  gives 1 "stale: my out/go/operators_a.go" check --target go --only 'b*' -o 'my out'
  gives 0 "1 removed" generate --target go --only 'b*' -o 'my out'
  [ -f 'my out/go/mine.go' ]
}

# kill_while_writing NAME: the generator dies once it has begun to stage a file of that name.
kill_while_writing() {
  local status=0
  "$ATENBIND" generate --target c --decls 2.10.0 >/dev/null &
  until [ -e "out/c/generated/.$1.atenbind-new" ]; do kill -0 $! 2>/dev/null || break; done
  kill -9 $! 2>/dev/null || true
  wait $! || status=$?
  [ $status -eq 137 ]
}

interruptions_are_harmless() {
  local name tries killed
  gives 0 "" generate --target c --only add
  fingerprint out >before
  (
    ulimit -f 64 # as on a full disk
    gives 2 "cannot write this file" generate --target c
  )
  fingerprint out | diff - before
  for name in operators_a_to_b.c operators_s.c private_g_to_z.c; do
    # Writing takes milliseconds, so a run may be over before the signal comes.
    for ((tries = 0, killed = 0; tries < 40 && !killed; tries++)); do
      if kill_while_writing $name && [ -n "$(find out -name '*.atenbind-new')" ]; then killed=1; fi
      gives 0 "" generate --target c --only add
      fingerprint out | diff - before
    done
    [ "$killed" -eq 1 ] || die "no run was killed while it wrote $name"
  done
}

a_project_file_is_followed() {
  mkdir -p project/mine/go
  two_operators >project/ops.yaml
  echo '- func: acme::twist(Tensor x) -> Tensor' >project/more.yaml
  # shellcheck disable=SC2016 # a template
  echo 'module ${settings.module} // mine' >project/mine/go/go.mod.tmpl
  printf '%s\r\n' $'\xEF\xBB\xBFformat: 1' 'yaml: ops.yaml' 'extensions: [more.yaml]' 'targets: [c, "go"]' "only: ['z*', 'acme::*']" \
    'output: gen' 'templates: mine' 'names: {zeta: omega}' 'settings:' '  go: {output: pkg, module: a.org/b, package: b}' >project/atenbind.yaml
  gives 0 "2 operators in project/gen/c, project/pkg" generate --config project/atenbind.yaml
  cd project || return
  gives 0 "up to date" check
  grep -q 'module a.org/b // mine' pkg/go.mod
  grep -q '^func Omega' pkg/operators_o.go
  grep -q '^func AcmeTwist' pkg/operators_a.go
  gives 0 "1 operators in elsewhere/go" generate --target go --only alpha -o elsewhere
  echo 'settings: {go: {module: "a b"}}' >atenbind.yaml
  gives 2 "atenbind.yaml:1:26: error: 'a b' is not a valid module" generate
  echo 'target: go' >atenbind.yaml
  gives 2 "unknown key 'target'; did you mean 'targets'?" generate
  : >atenbind.yaml
  gives 2 "the configuration is empty" generate
  echo 'format: 2' >atenbind.yaml
  gives 2 "upgrade atenbind" generate
}

the_bundled_releases_differ() {
  "$ATENBIND" diff 2.10.0 2.14.1 --format json >diff.json
  python3 -c 'import json
report = json.load(open("diff.json"))
counts = [len(report[key]) for key in ("added", "removed", "changed")]
assert counts == [39, 120, 7], counts'
  two_operators >old.yaml
  sed 's/int n/SymInt n/' old.yaml >new.yaml
  gives 0 "1 is harmless (such as int to SymInt) and not listed" diff old.yaml new.yaml
  sed 's/alpha(Tensor self/&, int n=0/' old.yaml >new.yaml
  gives 0 $'new argument n=0: breaks c\n    alpha: c atb_alpha (breaks), go Alpha' diff old.yaml new.yaml --target c --target go
  gives 0 "### Private operators removed" diff 2.10.0 "$ROOT/libtorch-decls/2.14.1" --format markdown
  gives 0 "0 added, 0 removed, 0 changed" diff 2.14.1 2.14.1
}

a_new_target_generates() {
  gives 0 "Wrote targets/zig" new-target zig -o targets
  gives 0 "3103 operators in out/zig" generate --target targets/zig
  grep -q '^function add(self: Tensor, other: Tensor, alpha: Scalar = omitted) -> (Tensor)' out/zig/operators_a_to_e.zig
  grep -q '^function Nn.linear(inFeatures: Int, outFeatures: Int, ' out/zig/nn/functions.zig
  grep -q '^function serveGradientHook(callback: (Tensor) -> (Optional<Tensor>))' out/zig/callbacks.zig
  grep -q '^function loadTensors(.*-> (Dict<String, Tensor>)' out/zig/runtime.zig
  gives 2 "exists already" new-target zig -o targets
  sed -i.bak 's/fn.plain_schema/fn.shema/' targets/zig/templates/functions.tmpl
  gives 2 "functions.tmpl:7:1: error: unknown function field 'shema'" generate --target targets/zig
}

# Each record's fields in export.c must be the rows of its table in the reference.
the_reference_lists_every_field() {
  "$ATENBIND" ir --only max.dim --only mse_loss | python3 "$ROOT/tests/cli/fields.py" "$ROOT/docs/ir.md"
}

# The names of the functions that `show $1` gives are the other arguments.
shows() {
  "$ATENBIND" show "$1" --target c | sed -n 's/^\([^ (]*\)(.*/\1/p' >names
  printf '%s\n' "${@:2}" | diff - names
}

show_takes_pythons_names() {
  shows torch.nn.functional.cross_entropy cross_entropy_loss
  shows cross_entropy cross_entropy_loss
  shows F.relu relu relu.out
  shows Tensor.relu relu
  shows Tensor.relu_ relu_
  shows Tensor.view view view.dtype
  shows F.unfold im2col im2col.out
  shows torch.linalg.norm linalg_norm linalg_norm.ord_str linalg_norm.ord_str_out linalg_norm.out
  shows torch.nn.Linear nn.Linear
  shows AdamW optim.AdamW
  shows nn.init.xavier_uniform_ nn.init_xavier_uniform
  shows torch.save save_checkpoint
  shows Module.zeroGrad nn.module_zero_grad
  gives 0 "  options   bias = true" show nn.Linear
  gives 0 "generated/torch.optim.lr_scheduler.StepLR.html" show lr_scheduler.StepLR
  gives 0 "special.html#torch.special.erfcx" show special.erfcx
  gives 2 "did you mean 'F.gelu'?" show F.gellu
}

show_describes_types() {
  gives 0 $'class optim.Optimizer\n  summary ' show torch.optim.Optimizer
  gives 0 " optim.AdamW," show Optimizer
  gives 0 "made by   load_script_module" show ScriptModule
  gives 0 " run_with_keywords " show ScriptModule
  shows ScriptModule.run script_module_run
  shows nn.Module nn.new_module
  gives 0 " zero_grad " show nn.Module
  gives 0 " bfloat16 " show ScalarType
  gives 2 "there is no operator" show nn.Optimizer
  gives 2 "docs/coming-from-pytorch.md" show torch.no_grad
  gives 2 "docs/coming-from-pytorch.md" show Tensor.tolist
}

show_searches_the_sentences() {
  gives 0 "  cumsum finds the running total along a dimension." show "Running total"
  gives 0 "  linalg_eigh " show eigenvec
  gives 2 "there is no operator 'running giraffe'" show "running giraffe"
  gives 2 "there is no operator" show " "
}

completes() {
  COMP_WORDS=(atenbind "${@:2}") COMP_CWORD=$(($# - 1))
  _atenbind "$ATENBIND"
  [[ " ${COMPREPLY[*]} " == *" $1 "* ]] || die "'${*:2}' does not complete to '$1'"
}

every_command_and_flag_completes() {
  local command flag
  # shellcheck source=scripts/completion.bash
  source "$ROOT/scripts/completion.bash"
  for command in import schemas generate check diff ir show new-target conform doctor; do
    completes "$command" "${command:0:2}"
    for flag in $("$ATENBIND" help "$command" | sed -n '/^Flags:/,/^$/p' | awk '$1 ~ /^-/ { print $1 }'); do
      completes "$flag" "$command" -
    done
  done
  completes --no-samples conform --no
  completes --library schemas --lib
  completes haskell show relu --target h
}

the_readme_shows_real_output() {
  # shellcheck disable=SC2016 # the README's own text
  sed -n '/^\$ build\/atenbind show /,/^```/p' "$ROOT/README.md" | sed '1d;$d' >shown
  "$ATENBIND" show softmax.int | diff shown -
  gives 0 "  tags      core, pointwise" show add.Tensor
}

the_documented_configuration_works() {
  doc_blocks docs/adding-a-target.md "1. Generate something" sh >guide.sh
  PATH=$BUILD:$PATH sh -e guide.sh
  doc_blocks docs/commands.md Configuration yaml >atenbind.yaml
  doc_blocks docs/extensions.md "Declaring them" yaml >myops.yaml
  cp -R "$ROOT/libtorch-decls/2.14.1" decls
  mkdir -p my-templates/go
  cp "$ROOT/LICENSE" .
  gives 0 "in out/c, internal/torch, out/zig" generate
  grep -q '^func Vnorm(' internal/torch/operators_v.go
  grep -q '^func MyopsScale(' internal/torch/operators_m.go
}

# Targets that are chosen together are rendered side by side, from one Lua state.
targets_do_not_see_each_other() {
  local name
  for name in one two three; do
    mkdir $name
    cat >$name/target.lua <<END
return { interface = 1, name = tostring, signature = tostring, generate = function()
  print("$name")
  emit("seen", api.operators[1].name .. "\\0" .. ("$name"):rep(100000))
  api.operators[1].name = "$name"
end }
END
    "$ATENBIND" generate --only relu --target ./$name -o alone
  done
  gives 0 $'one\ntwo\nthree\n' generate --only relu --target ./one --target ./two --target ./three -o together
  diff -r alone together
  sed -i.bak 's/print/prnt/' two/target.lua
  gives 2 "two/target.lua:2:1: error: unknown name 'prnt'" generate --only relu --target ./one --target ./two -o together
  diff -r alone together
}

out_is_up_to_date() { "$ATENBIND" check; }
