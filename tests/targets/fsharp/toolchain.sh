# shellcheck shell=bash
# How the harness builds F#. tests/targets/go/toolchain.sh describes these functions.

# Always conda's SDK: any other loads the system's libstdc++, which is too old for conda's libtorch.
toolchain_setup() {
  conda_install dotnet dotnet-sdk=10
  export DOTNET_ROOT=$CACHE/dotnet/lib/dotnet
  export PATH=$DOTNET_ROOT:$PATH
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
  export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 MSBUILDDISABLENODEREUSE=1
}

# The compiler is a short-lived process, so the JIT's profiling and a heap per core only cost time.
compiling() { DOTNET_TieredPGO=0 DOTNET_gcServer=0 quietly dotnet "$@"; }

# msbuild VERB PROJECT WORK OPTION...
msbuild() { compiling "$1" "$2" -c Release --disable-build-servers --artifacts-path "$3" "${@:4}"; }

assembly_of() {
  local project=("$1"/*.fsproj) name
  name=$(basename "${project[0]}" .fsproj)
  echo "$2/artifacts/bin/$name/release/$name.dll"
}

# The suites that build a subset time nothing.
build_package() {
  local optimise=true
  is_fresh "$2/built" "$1" && return
  case $2 in */test/extension/* | */test/releases/* | */test/registered/*) optimise=false ;; esac
  msbuild build "$1" "$2/artifacts" -p:Optimize=$optimise && touch "$2/built"
}

# The sources compile in alphabetical order, with Program.fs last. Calling the compiler itself takes
# half the time of a project.
build_program() {
  local folder=$3/programs/${4##*/} assembly file sources=() compiler=("$DOTNET_ROOT"/sdk/*/FSharp)
  assembly=$(assembly_of "$2" "$3")
  is_fresh "$4" "$1" "$assembly" && return
  for file in "$1"/*.fs; do
    [ "${file##*/}" = Program.fs ] || sources+=("$file")
  done
  mkdir -p "$folder"
  compiling "${compiler[0]}/fsc.dll" --nologo --targetprofile:netcore --warnaserror+ --nowin32manifest \
    -r:"$assembly" -o "$folder/program.dll" "${sources[@]}" "$1/Program.fs" || return
  cp "$assembly" "${compiler[0]}/FSharp.Core.dll" "$folder"
  echo '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}}' \
    >"$folder/program.runtimeconfig.json"
  printf '#!/usr/bin/env bash\nexec %q %q "$@"\n' "$DOTNET_ROOT/dotnet" "$folder/program.dll" >"$4"
  chmod +x "$4"
}

# The report has one element for each case. The runner's status does not tell that there were none.
run_cases() {
  local report=$2/cases/report.trx
  rm -f "$report"
  ATB_FIXTURES=$3 ATB_SCRATCH=$2 dotnet test "$HERE/cases" -c Release --disable-build-servers \
    --artifacts-path "$2/cases" -p:Binding="$(assembly_of "$1" "$2")" -p:Optimize=false \
    --logger 'console;verbosity=normal' --logger "trx;LogFileName=$report" || return
  grep -q 'outcome="Passed"' "$report" || return
  echo "# $(grep -c '<UnitTestResult .*outcome="Passed"' "$report") cases," \
    "and $(grep -c '<UnitTestResult .*outcome="NotExecuted"' "$report") skipped"
}

# The package's own build has checked the comments, and written the XML.
build_docs() {
  local assembly
  assembly=$(assembly_of "$1" "$2")
  grep -q '<WarnOn>.*3390' "$1"/*.fsproj
  build_program "$HERE/docs" "$1" "$2" "$2/hovers"
  "$2/hovers" "${assembly%.dll}.xml"
}

fsi_prints_a_tensor() {
  printf '#r "%s";;\nopen Atenbind;;\ntorch.arange 3 * 2;;\n#quit;;\n' "$(assembly_of "$1" "$2")" |
    dotnet fsi --nologo | grep -F 'val it: Tensor = tensor([0, 2, 4])'
}

# fails_saying PHRASE COMMAND...
fails_saying() {
  local output
  ! output=$("${@:2}" 2>&1) && grep -F "$1" <<<"$output"
}

shim_is_found_or_explained() {
  local library
  library=$(pkg-config --variable=libdir atenbind)/libatenbind.$SO
  build_program "$HERE/smoke" "$1" "$2" "$2/finder"
  ulimit -c 0 # .NET aborts on an exception that nothing catches
  PKG_CONFIG_LIBDIR=$2 PKG_CONFIG_PATH='' ATENBIND_LIBRARY=$library "$2/finder" |
    diff - "$ROOT/tests/reference/smoke.txt" &&
    ATENBIND_LIBRARY=$2/nothing fails_saying "ATENBIND_LIBRARY: $2/nothing" "$2/finder" &&
    PKG_CONFIG_LIBDIR=$2 PKG_CONFIG_PATH='' fails_saying "pkg-config: it does not know" "$2/finder"
}

overloads_resolve() {
  "$ATENBIND" generate --no-config --target "$HERE/overloads" -o "$2"
  build_program "$2/overloads" "$1" "$2" "$2/resolver"
  "$2/resolver"
}

runtime_names_are_declared() { "$ATENBIND" generate --no-config --only add --target "$HERE/names" -o "$1"; }

extra_checks() {
  check "fsharp: runtime.lua declares the runtime's names" runtime_names_are_declared "$2"
  check "fsharp: plain literals choose the right overload" overloads_resolve "$1" "$2"
  check "fsharp: dotnet fsi prints a tensor" fsi_prints_a_tensor "$1" "$2"
  check "fsharp: the shim is found, or the error says what was tried" shim_is_found_or_explained "$1" "$2"
}

fresh_project_runs() {
  mkdir -p "$1/app"
  cd "$1/app" || return
  dotnet new console -lang F# --no-restore --no-update-check &&
    cp "$HERE/smoke/Program.fs" . &&
    dotnet add package Atenbind --source "$1/feed" &&
    dotnet run --disable-build-servers | diff - "$ROOT/tests/reference/smoke.txt"
}

script_runs() {
  cd "$1" || return
  printf '#i "nuget: %s"\n#r "nuget: Atenbind"\n' "$1/feed" | cat - "$HERE/smoke/Program.fs" >script.fsx
  dotnet fsi script.fsx | diff - "$ROOT/tests/reference/smoke.txt"
}

examples_build() {
  local example
  for example in "$ROOT"/examples/fsharp/*/*.fsproj; do
    msbuild build "$example" "$1/artifacts" || return
  done
}

consumer_checks() {
  # NuGet never replaces a version that it has cached, and no feed but the package's own may be used.
  export NUGET_PACKAGES=$2/packages
  printf '<configuration><packageSources><clear /><add key="feed" value="feed" /></packageSources></configuration>\n' \
    >"$2/nuget.config"
  mkdir -p "$2/feed"
  check "fsharp: dotnet pack" msbuild pack "$1" "$2/artifacts" -o "$2/feed"
  check "fsharp: a fresh project" fresh_project_runs "$2"
  check "fsharp: an .fsx script" script_runs "$2"
  check "fsharp: the examples build as they stand" examples_build "$2"
}

# grep's status is 1 if it finds nothing, and 2 if it could not look.
is_tidy() {
  local status=0
  grep -rnE --include='*.fs' '[[:space:]]$|	|.{121}' "$@" || status=$?
  [ $status -eq 1 ]
}

# The SDK has no formatter, and its compiler's warnings are errors in every build above.
lint_sources() {
  check "F# has no long lines, tabs or trailing spaces" is_tidy "$ROOT/targets/fsharp" "$HERE" "$ROOT/examples/fsharp"
}
