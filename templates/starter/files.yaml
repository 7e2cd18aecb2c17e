# How this language writes comments. atenbind's docs/targets-reference.md describes the keys.
- {names: .STARTER, line: //}
