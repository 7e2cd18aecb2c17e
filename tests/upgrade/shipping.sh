# shellcheck shell=bash
# The generator as other projects get it: through the hook, through the Action, and with Lua 5.5.

commit() { git add -A && git -c user.name=test -c user.email=test@example.org commit -q -m "$1"; }

# A repository of what the hook and the Action need, and a small project that uses them.
make_repositories() {
  rm -rf "$UPGRADE"/{atenbind,user,pre-commit}
  mkdir -p "$UPGRADE"/{atenbind/docs,user/src}
  cp -RP .pre-commit-hooks.yaml action.yml CHANGELOG.md LICENSE README.md meson.build meson_options.txt generator libtorch-decls \
    scripts targets templates tests "$UPGRADE/atenbind"
  cp docs/atenbind.1 "$UPGRADE/atenbind/docs"
  cd "$UPGRADE/atenbind" || return
  git init -q
  commit atenbind
  git tag "v$("$ATENBIND" --version | cut -d ' ' -f 2)"
  cd "$UPGRADE/user" || return
  git init -q
  printf 'targets: [go]\nonly: [add]\n' >atenbind.yaml
  "$ATENBIND" generate
  doc_blocks docs/ci.md "The pre-commit hook" yaml |
    sed "s#repo: .*#repo: file://$UPGRADE/atenbind#" >.pre-commit-config.yaml
  commit project
}

commit_with_the_hook() {
  has pre-commit || apt_install pre-commit
  export PRE_COMMIT_HOME=$UPGRADE/pre-commit CFLAGS=-O0
  cd "$UPGRADE/user" || return
  pre-commit install
  echo notes >src/notes.txt
  commit "up to date" 2>&1 | grep 'atenbind check.*Passed'
  sed -i.bak 's/\[add\]/[add, mul]/' atenbind.yaml
  if commit "out of date" >../hook.log 2>&1; then die "the hook let a stale output through"; fi
  grep 'To mend that, run: atenbind generate' ../hook.log
}

the_hook_guards_a_commit() {
  once repositories make_repositories
  once hook commit_with_the_hook
}

# actionlint reads an action only through a workflow that uses it.
the_action_is_valid() {
  conda_install actionlint actionlint
  git init -q "$SCRATCH/action"
  cp action.yml "$SCRATCH/action"
  cd "$SCRATCH/action" || return
  mkdir -p .github/workflows
  doc_blocks docs/ci.md "The GitHub Action" yaml | sed 's#uses: .*/atenbind@.*#uses: ./#' >.github/workflows/check.yml
  "$CACHE/actionlint/bin/actionlint"
  printf '        with:\n          argz: check\n' >>.github/workflows/check.yml
  if "$CACHE/actionlint/bin/actionlint" >../lint.log; then die "actionlint did not read action.yml"; fi
  grep 'input "argz" is not defined' ../lint.log
}

# Its one step, as a runner would start it. The hook's clone has the generator built already.
the_action_annotates() {
  the_hook_guards_a_commit
  local clone=("$UPGRADE"/pre-commit/repo*) status=0
  sed -n '/^      run: |/,$s/^        //p' action.yml >"$UPGRADE/step.sh"
  ARGS=$(sed -n 's/^    default: \(check.*\)/\1/p' action.yml)
  cd "$UPGRADE/user/src" || return
  ARGS=$ARGS GITHUB_ACTION_PATH=${clone[0]} bash -eo pipefail "$UPGRADE/step.sh" >../../step.log || status=$?
  [ $status -eq 1 ]
  grep '^::error file=out/go/operators_m.go,title=missing::' ../../step.log
}

lua_5_5_writes_the_same() {
  local folder=$SCRATCH/build prefix=$CACHE/lua-5.5
  conda_install lua-5.5 lua=5.5
  quietly meson setup "$folder" "$ROOT" -Doptimization=0 -Ddebug=false -Dlua="$prefix"
  quietly meson test -C "$folder" emit compare
  quietly ninja -C "$folder" atenbind
  grep -aq 'liblua.so.5.5\|liblua.5.5' "$folder/atenbind"
  "$ATENBIND" generate --no-config --decls 2.14.1 -o "$SCRATCH/out"
  "$folder/atenbind" check --no-config --decls 2.14.1 -o "$SCRATCH/out"
}
