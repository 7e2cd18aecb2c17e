# This language's kinds of file. docs/targets-reference.md describes the keys.
- {names: [.c, .h, .cc, .cpp, .cxx, .hpp, .cu, .mm], line: //, block: ["/*", "*/"]}
