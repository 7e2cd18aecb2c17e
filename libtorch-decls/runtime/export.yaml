# The programs of torch.export; runtime.yaml has loading and running. Whatever changes a model is
# heavy, since it waits for the calls in progress.
part: export
header: parts/export/export.h

objects:
  ExportedModel:
    methods:
      - func: run_with_keywords(ExportedModel self, Any[] inputs, Dict(str, Any) keywords) -> Dict(str, Any)
        doc: is run for inputs that may be numbers, or be given by name. It returns each output under its name.
        tags: [heavy, fallible]
      - func: inputs(ExportedModel self) -> (str, ScalarType, int[], str)[]
        doc: returns each input's name, dtype and shape, with -1 for a dynamic size, and its type as text, such as float32[s0, 4].
        tags: fallible
      - func: outputs(ExportedModel self) -> (str, ScalarType, int[], str)[]
        doc: describes the outputs, as inputs does the inputs.
        tags: fallible
      - func: to_text(ExportedModel self) -> str
        doc: prints the model's graph, with a line for each node.
        tags: fallible
      - func: parameters(ExportedModel self) -> Tensor[]
        doc: returns the parameters, with a tied one once, for an optimiser to train.
        tags: fallible
      - func: named_parameters(ExportedModel self) -> (str, Tensor)[]
        doc: returns the parameters with their names, with a tied one under its first name only.
        tags: fallible
      - func: state_dict(ExportedModel self) -> Dict(str, Tensor)
        doc: returns the parameters and buffers under all their names, detached. They share the model's memory.
        tags: fallible
      - func: load_state_dict(ExportedModel self, Dict(str, Tensor) state, bool strict=True) -> (str[] missing, str[] unexpected)
        doc: copies values into the parameters and buffers. If a shape differs, or with strict a name, it fails and changes nothing.
        tags: [heavy, fallible]
      - func: to_device(ExportedModel self, Device device) -> ()
        doc: moves the model's tensors to a device, in place, and has it compute there.
        tags: [heavy, fallible]
      - func: save(ExportedModel self, str path) -> ()
        doc: writes a .pt2 file, for load_exported_model or Python's torch.export.load. The old file is replaced only once the new one is whole.
        tags: [heavy, fallible]
      - func: optimize(ExportedModel self, str? precision=None, Tensor[] example=[], bool timed=True) -> ExportedModel
        doc: returns a frozen, faster copy for inference. Its results stay within rounding, unless precision is bfloat16 or int8. It is checked and timed on an example, by default the one that was exported.
        tags: [heavy, fallible]
      - func: optimization_report(ExportedModel self) -> str
        doc: tells what optimize did to make this model, and what it left out.
        tags: fallible

functions:
  - func: export_model(TensorFunction function, Tensor[][] examples) -> ExportedModel
    doc: records a function as a model, which shares the tensors that the function uses. Each example is a list of inputs, and the sizes that differ between them are dynamic. The function is run several times, also at other sizes.
    tags: [calls_back, fallible]
