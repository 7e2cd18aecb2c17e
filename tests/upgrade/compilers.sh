# shellcheck shell=bash
# Each refused_by_LANGUAGE checks the callers in app/ and kinds/ against out/, with no shim, and
# prints a line that starts with FILE:LINE or FILE(LINE for each error.

refused_by_c() {
  cc -std=c11 -fsyntax-only -Werror=implicit-function-declaration -Werror=incompatible-pointer-types \
    -Werror=int-conversion -I out/c/include app/app.c kinds/kinds.c 2>&1 | sed -n '/ error: /p'
}

refused_by_go() {
  use_cache "$WORK/go"
  printf 'module project\n\ngo 1.25\n\nrequire atenbind/torch v0.0.0\n\nreplace atenbind/torch => ./out/go\n' >go.mod
  mkdir -p go/app go/kinds # a Go package cannot share its folder with C
  cp app/app.go go/app
  cp kinds/kinds.go go/kinds
  PKG_CONFIG=true CGO_CFLAGS="-I$PWD/out/c/include" go build -gcflags=-e ./go/... 2>&1 | sed -e '/^#/d' -e 's#^go/##'
}

# GHC stops at its first module with errors, unless it defers them.
refused_by_haskell() {
  ghc -v0 -XHaskell2010 -package-env - -fno-code -fdefer-type-errors -Wno-dodgy-imports -iout/haskell/src \
    app/App.hs kinds/Kinds.hs 2>&1
}

refused_by_fsharp() {
  local compiler=("$DOTNET_ROOT"/sdk/*/FSharp) sources
  mapfile -t sources < <(sed -n 's#.*<Compile Include="\([^"]*\)".*#out/fsharp/\1#p' out/fsharp/*.fsproj)
  DOTNET_TieredPGO=0 DOTNET_gcServer=0 dotnet "${compiler[0]}/fsc.dll" --nologo --targetprofile:netcore --typecheckonly \
    --target:library -o fsharp.dll "${sources[@]}" app/App.fs kinds/Kinds.fs 2>&1 | sed -n "/: error /{s#^$PWD/##;p}"
}

refused_by_swift() {
  swiftc -swift-version 6 -typecheck -wmo -module-name Torch -package-name torch -module-cache-path "$WORK/upgrade-modules" \
    -I out/swift/Sources/CTorch -I out/c/include out/swift/Sources/Torch/*.swift app/App.swift kinds/Kinds.swift 2>&1 |
    sed -n "/^[^ ].* error: /{s#^$PWD/##;p}"
}
