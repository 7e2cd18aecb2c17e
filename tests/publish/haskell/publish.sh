# shellcheck shell=bash
# ../go/publish.sh describes this.

publish_and_consume() {
  export CABAL_DIR=$2/home
  mkdir -p "$2/feed" "$2/app" "$CABAL_DIR"
  printf 'repository feed\n  url: file+noindex://%s\n' "$2/feed" >"$CABAL_DIR/config"
  cd "$1" || return
  cabal check | tee /dev/stderr | grep '^No errors or warnings'
  cabal sdist --builddir "$2/dist" -o "$2/feed"
  tar -tf "$2/feed/torch-1.2.3.tar.gz" torch-1.2.3/{README.md,LICENSE,LICENSE-atenbind}
  grep -Fx "author:        Example & Co. é <torch@example.org>" torch.cabal
  cd "$2/app" || return
  cp "$SOURCES/Main.hs" .
  printf '%s\n' 'cabal-version: 2.4' 'name: app' 'version: 0' 'executable app' '  main-is: Main.hs' \
    '  build-depends: base, torch ^>=1.2.3' '  ghc-options: -threaded -Wall -Werror' '  default-language: Haskell2010' >app.cabal
  printf 'packages: .\npackage *\n  optimization: False\n' >cabal.project
  cabal build app
  cp "$(cabal list-bin app)" "$3"
}
