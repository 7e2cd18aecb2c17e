ghc --numeric-version: install GHC 9.0 or later
cabal --numeric-version: install cabal-install
