# This language's kinds of file. docs/targets-reference.md describes the keys.
- {names: [.hs, .hsc], line: "--", block: ["{-", "-}"], nests: true}
- {names: [.cabal, cabal.project], line: "--", first_line: cabal-version, is_data: true}
