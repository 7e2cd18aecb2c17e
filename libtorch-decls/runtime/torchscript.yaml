# The rest of TorchScript; runtime.yaml has loading, running and parameters. A name may be dotted,
# as in layers.0.weight. Whatever changes a module is heavy, since it waits for the calls in progress.
part: models
header: parts/models/models.h

objects:
  ScriptModule:
    methods:
      - func: run_with_keywords(ScriptModule self, Any[] inputs, Dict(str, Any) keywords, str method="forward") -> Any
        doc: is run, with some arguments given by name.
        tags: [heavy, fallible]
      - func: methods(ScriptModule self) -> Dict(str, str)
        doc: returns the name and the signature of each method.
      - func: method_parameters(ScriptModule self, str method="forward") -> (str, str, bool)[]
        doc: returns the name and the type of each of a method's parameters, and whether it has a default.
        tags: fallible
      - func: is_training(ScriptModule self) -> bool
        doc: tells whether the module is in training mode. A frozen one is not.
      - func: buffers(ScriptModule self) -> Dict(str, Tensor)
        doc: returns the buffers of the module and its submodules, with a shared one under its first name only.
      - func: state_dict(ScriptModule self) -> Dict(str, Tensor)
        doc: returns the parameters and buffers under all their names, detached. They share the module's memory.
      - func: load_state_dict(ScriptModule self, Dict(str, Tensor) state, bool strict=True) -> (str[] missing, str[] unexpected)
        doc: copies values into the parameters and buffers. If a shape differs, or with strict a name, it fails and changes nothing.
        tags: [heavy, fallible]
      - func: attribute_names(ScriptModule self) -> str[]
        doc: lists the module's own parameters, buffers, other attributes and constants.
      - func: attribute(ScriptModule self, str name) -> Any
        doc: returns a parameter, a buffer, another attribute or a constant.
        tags: fallible
      - func: set_attribute(ScriptModule self, str name, Any value) -> ()
        doc: replaces a parameter, a buffer or another attribute, with a value of its declared type.
        tags: [heavy, fallible]
      - func: submodule_names(ScriptModule self) -> str[]
        doc: lists the submodules at every depth, each before its own.
      - func: submodule(ScriptModule self, str name) -> ScriptModule
        doc: returns a submodule, which stays a part of this module.
        tags: fallible
      - func: set_submodule(ScriptModule self, str name, ScriptModule replacement) -> ()
        doc: replaces a submodule with a copy of another, which must have the same class in the same loaded file, or fit the interface that was declared.
        tags: [heavy, fallible]
      - func: copy(ScriptModule self) -> ScriptModule
        doc: returns a module with the same code, and its own tensors and attributes.
        tags: heavy
      - func: move_to(ScriptModule self, Device? device=None, ScalarType? dtype=None) -> ()
        doc: moves the parameters and buffers to a device, and casts the floating-point and complex ones, in place.
        tags: [heavy, fallible]
      - func: freeze(ScriptModule self, str[] preserved=[], bool optimize_numerics=True) -> ScriptModule
        doc: returns a copy for inference, whose weights are constants. It keeps forward, and the methods and attributes that are preserved. The module must be in evaluation mode.
        tags: [heavy, fallible]
      - func: extra_files(ScriptModule self) -> Dict(str, Any)
        doc: returns the extra files that the module was loaded with, each as a string, or as a uint8 tensor if it is not UTF-8.
      - func: save(ScriptModule self, str path, Dict(str, Any)? extra_files=None) -> ()
        doc: writes a TorchScript file, with these extra files (strings or uint8 tensors) or else those that it was loaded with. The old file is replaced only once the new one is whole.
        tags: [heavy, fallible]

functions:
  - func: load_script_module_from_bytes(Bytes data, Device? device=None) -> ScriptModule
    doc: is load_script_module for a file's contents. They are a program, so load only what you trust.
    tags: [heavy, fallible]
