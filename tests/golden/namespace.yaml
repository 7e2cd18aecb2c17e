# Stands in for libtorch-decls/runtime/, which out/ has in full: one of each kind of declaration.
part: nn
namespace: nn
header: parts/nn/nn.h

enums:
  Shade: [Light, Dark]

callbacks:
  - {func: "Filter(Tensor[] inputs, int step) -> Tensor?", doc: chooses a tensor.}

objects:
  Module:
    doc: holds tensors.
    constructors:
      - {func: new_module() -> Module, doc: returns an empty module.}
    methods:
      - {func: "forward(Module self, Tensor input) -> Tensor", doc: runs a module.}
      - {func: shade(Module self) -> Shade, doc: returns a module's shade., property: true}
      - {func: "load(Module self, str path) -> Dict(str, Tensor)", doc: reads a file., tags: [heavy, fallible]}
      - {func: to_text(Module self) -> str, doc: prints a module.}

classes:
  - {func: ReLU(bool inplace=False) -> Module, short_name: relu, kernel: construct_layer, doc: clamps at zero.}

functions:
  - {func: "watch(Module[] modules, Filter? filter=None) -> ()", doc: has a filter see each input.}
