# This language's kinds of file. docs/targets-reference.md describes the keys.
- {names: .swift, line: //, block: ["/*", "*/"], nests: true, first_line: // swift-tools-version}
- {names: .modulemap, line: //, is_data: true}
