# Every key of format 1, but for the two in libtorch.yaml, which cannot stand beside `decls`.
format: 1
decls: decls
extensions: [extension.yaml]
targets: [c, go, haskell, fsharp, swift, ../targets/starter]
only: ["add*", max, "linalg_*", _foreach_add.List, "acme::*"]
keep_going: true
output: generated
templates: templates
names:
  linalg_vector_norm: vnorm
settings:
  c: {output: places/c}
  go: {output: places/go, module: example.org/app/tensors, package: tensors}
  haskell: {package: tensors, module: Tensors}
  fsharp: {package: Acme.Tensors, namespace: Acme}
  swift: {module: Tensors}
  starter: {module: Mine, templates: starter-templates}
