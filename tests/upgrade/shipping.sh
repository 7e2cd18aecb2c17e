# shellcheck shell=bash
# The generator as other projects get it: through the hook, through the Action, and with Lua 5.5.

commit() { git add -A && git -c user.name=test -c user.email=test@example.org commit -q -m "$1"; }

# A repository of what the hook and the Action need, and a small project that uses them.
make_repositories() {
  mkdir -p "$UPGRADE"/{atenbind/{docs,scripts,tests},user/src}
  cp -R .pre-commit-hooks.yaml action.yml LICENSE meson.build meson_options.txt generator libtorch-decls packaging \
    starter targets templates "$UPGRADE/atenbind"
  cp docs/atenbind.1 "$UPGRADE/atenbind/docs"
  cp -R scripts/{lib,test} "$UPGRADE/atenbind/scripts"
  cp -R tests/{meson.build,benchmarks,golden,suites,unit} "$UPGRADE/atenbind/tests"
  cd "$UPGRADE/atenbind" || return
  git init -q
  commit atenbind
  git tag "v$("$ATENBIND" --version | cut -d ' ' -f 2)"
  cd "$UPGRADE/user" || return
  git init -q
  printf 'targets: [go]\nonly: [add]\n' >atenbind.yaml
  "$ATENBIND" generate
  doc_blocks docs/upgrading.md "The pre-commit hook" yaml |
    sed "s#repo: .*#repo: file://$UPGRADE/atenbind#" >.pre-commit-config.yaml
  commit project
}

the_hook_guards_a_commit() {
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

# actionlint reads an action only through a workflow that uses it.
the_action_is_valid() {
  conda_install actionlint actionlint
  cd "$UPGRADE/atenbind" || return
  mkdir -p .github/workflows
  doc_blocks docs/upgrading.md "The GitHub Action" yaml | sed 's#uses: .*/atenbind@.*#uses: ./#' >.github/workflows/check.yml
  "$CACHE/actionlint/bin/actionlint"
  printf '        with:\n          argz: check\n' >>.github/workflows/check.yml
  if "$CACHE/actionlint/bin/actionlint" >../lint.log; then die "actionlint did not read action.yml"; fi
  grep 'input "argz" is not defined' ../lint.log
}

# Its one step, as a runner would start it. The hook's clone has the generator built already.
the_action_annotates() {
  local clone=("$UPGRADE"/pre-commit/repo*) status=0
  sed -n '/^      run: |/,$s/^        //p' action.yml >"$UPGRADE/step.sh"
  ARGS=$(sed -n 's/^    default: \(check.*\)/\1/p' action.yml)
  cd "$UPGRADE/user/src" || return
  ARGS=$ARGS GITHUB_ACTION_PATH=${clone[0]} bash -eo pipefail "$UPGRADE/step.sh" >../../step.log || status=$?
  [ $status -eq 1 ]
  grep '^::error file=out/go/operators_m.go,title=missing::' ../../step.log
}

lua_5_5_writes_the_same() {
  local folder=$UPGRADE/lua-5.5 prefix=$CACHE/lua-5.5
  conda_install lua-5.5 lua=5.5
  quietly meson setup "$folder" "$ROOT" -Doptimization=0 -Ddebug=false -Dlua="$prefix"
  quietly meson test -C "$folder" emit compare
  quietly ninja -C "$folder" atenbind
  grep -aq 'liblua.so.5.5\|liblua.5.5' "$folder/atenbind"
  "$folder/atenbind" check --no-config --decls 2.14.1 -o "$UPGRADE/side2"
}

shipping_checks() {
  check "a repository of atenbind, and a project that uses it" make_repositories
  if passed; then
    check "action.yml and the guide's workflow pass actionlint" the_action_is_valid
    check "the pre-commit hook, from a git URL, stops a stale commit" the_hook_guards_a_commit
    check "the Action's step annotates, from a subfolder" the_action_annotates
  fi
  check "with Lua 5.5, the generator passes its tests and writes the same" lua_5_5_writes_the_same
}
