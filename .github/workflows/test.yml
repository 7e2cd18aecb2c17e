name: test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  unix:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, macos-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/test

  # The tests' harness needs POSIX, so this runs what it can of the default suites by itself.
  windows:
    runs-on: windows-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.12"}
      - uses: actions/setup-go@v5
        with: {go-version: stable}
      - uses: actions/setup-dotnet@v4
        with: {dotnet-version: "10.0.x"}
      - uses: msys2/setup-msys2@v2
        id: msys2
        with:
          msystem: UCRT64
          install: diffutils
          pacboy: gcc meson pkgconf libyaml lua clang llvm
      - name: The generator
        shell: msys2 {0}
        run: |
          meson setup build
          meson test -C build --print-errorlogs
          build/atenbind check
      - name: The shim
        shell: bash
        run: |
          python -m pip install torch==2.14.1 numpy meson ninja
          vcpkg install --triplet x64-windows-static-md zlib nlohmann-json
          export CMAKE_PREFIX_PATH=$VCPKG_INSTALLATION_ROOT/installed/x64-windows-static-md
          torch=$(python -c 'import torch; print(torch.__path__[0])')
          meson setup --vsenv build-shim out/c "-Dlibtorch=$torch" --prefix "$GITHUB_WORKSPACE/build-shim/prefix"
          meson install -C build-shim
      - uses: ilammy/msvc-dev-cmd@v1
      - name: Every operator from C, and a program in Go and in F#
        shell: bash
        env:
          MSYS2: ${{ steps.msys2.outputs.msys2-location }}
          ATENBIND_LIBRARY: ${{ github.workspace }}/build-shim/prefix/lib/libatenbind.dll
        run: |
          shim=$PWD/build-shim/prefix
          PATH=$PATH:$shim/lib:$(cygpath "$MSYS2")/ucrt64/bin
          build/atenbind generate --no-config --target tests/targets/c/conformance -o build/driver
          gcc -I "$shim/include" build/driver/conformance/*.c "$shim/lib/libatenbind.dll" -o build/driver.exe
          CXX=cl build/atenbind conform -- build/driver.exe

          build/atenbind generate --portable --target go -o build/portable
          cp -R tests/targets/go/smoke build/portable/go
          go run -C build/portable/go ./smoke | diff - tests/harness/reference/smoke.txt

          dotnet new console -lang 'F#' -o build/smoke
          cp tests/targets/fsharp/smoke/Program.fs build/smoke
          dotnet add build/smoke reference out/fsharp/Atenbind.fsproj
          dotnet run --project build/smoke | diff --strip-trailing-cr - tests/harness/reference/smoke.txt
