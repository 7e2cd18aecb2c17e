# shellcheck shell=bash
# ../go/publish.sh describes this.

publish_and_consume() {
  local package=$2/feed/Atenbind.1.2.3.nupkg
  export NUGET_PACKAGES=$2/packages
  mkdir -p "$2/feed" "$2/app"
  printf '<configuration><packageSources><clear /><add key="feed" value="feed" /></packageSources></configuration>\n' \
    >"$2/nuget.config"
  msbuild pack "$1" "$2/artifacts" -o "$2/feed" -warnaserror
  unzip -t "$package" lib/net10.0/Atenbind.xml README.md LICENSE
  unzip -p "$package" Atenbind.nuspec >"$2/nuspec"
  grep -F '<description>Tensors: 100% "portable"; $''(really) &lt;b&gt;</description>' "$2/nuspec"
  grep -F '<authors>Example &amp; Co. é' "$2/nuspec"
  grep -F '>Apache-2.0</license>' "$2/nuspec"
  grep -F 'url="https://example.org/torch.git"' "$2/nuspec"
  cd "$2/app" || return
  dotnet new console -lang F# --no-restore --no-update-check
  cp "$SOURCES/Program.fs" .
  dotnet add package Atenbind --version 1.2.3
  compiling publish --disable-build-servers -o "$3.published"
  # shellcheck disable=SC2016 # the script expands it
  printf '#!/bin/sh\nexec "%s" "$0.published/app.dll"\n' "$DOTNET_ROOT/dotnet" >"$3"
  chmod +x "$3"
}

# carries_the_shim PACKAGE FOLDER SHIM_FOLDER PROGRAM: the same project, from a package that has it.
carries_the_shim() {
  export NUGET_PACKAGES=$2/packages
  msbuild pack "$1" "$2/artifacts" --no-build -o "$2/feed" -p:PackageVersion=1.2.4 "-p:ShimFolder=$3"
  cd "$2/app" || return
  dotnet add package Atenbind --version 1.2.4
  compiling publish --disable-build-servers -o "$4.published"
  ls "$4".published/runtimes/*/native/libatenbind_backend."$SO"
  cp "$PUBLISH/programs/fsharp" "$4"
  printf '#i "nuget: %s"\n#r "nuget: Atenbind, 1.2.4"\n' "$2/feed" | cat - Program.fs >"$4.fsx"
}
