# What the bindings offer besides libtorch's operators. Each function is implemented once, in the
# shim's backend/, and reaches every language as an operator does. This file has the first ones, and
# runtime/ has a file for each later subject. A file may have these keys:
#
#   namespace  of the declarations; their C++ is in atb::NAMESPACE, or else in atb::runtime
#   part       the optional part of the shim that implements them
#   header     under backend/, which declares their C++
#   enums      each with its members
#   callbacks  the types of functions that the host passes in
#   objects    the types of handles, each with a doc, constructors, methods and subtypes. The C++ of a
#              method `add` of `Module` is `module_add`. A subtype is the same in the ABI, and lets a
#              language's compiler check which methods an object has.
#   classes    constructors that are named after Python's classes
#   functions  the rest
#
# A function may have its own part and header, and:
#
#   func        its schema
#   doc         completes a sentence that starts with the function's name
#   method      its name as a method, if that is not its own
#   short_name  its name in lower-case words, where the rule goes wrong: ReLU is not re_lu
#   kernel      its name in C++, if that is not its short name
#   property    it only reads its receiver, so a language may spell it as a property
#   internal    a language's own runtime wraps it in something more idiomatic
#   subtype     the subtype of its object that a method needs, or that a function returns. The object's own
#               name stands for the objects of no subtype, and a method that names none takes them all.
#   alias       a second name for a method, where each subtype has methods of its own
#   same_type   the parameter whose subtype the result has
#   fallback    it is left out when libtorch has an operator of that name
#   tags        `repeatable`: it may be called again after running out of memory
#               `heavy`: it may run for long, whatever its arguments; `sized`: if they are large
#               `bounded`: it is brief if its tensors and bytes are small, and runs no callback
#               `calls_back`: it is heavy, and may run callbacks for a good part of its time
#               `waits`: it may wait for another process, and uses no processor meanwhile
#               `fallible`: it can fail with no mistake in the program, as a file or a network can
#               `infallible`: it is a query that fails only for a released or an absent object
#               `pure`: its result depends on nothing but its arguments' values, and it changes nothing
#               `of_models`: it is a method of Module that a struct of layers has too
#
# A callback is `non_escaping` if it runs only on the caller's thread, before the call that takes it returns.
# One that takes a namespace's object belongs to that namespace.
#
# An object can be looped over if its method `start` gives one with the methods `next` and `close`.

header: functions/functions.h

# Each comes after those whose types it uses.
namespaces:
  nn: {doc: "has layers, losses and the modules that hold them."}
  optim: {doc: has optimisers and the gradient scaler.}
  lr_scheduler: {doc: has the schedules of an optimiser's learning rate.}
  dist: {doc: has process groups and data-parallel training.}
  functional: {doc: "has the functions that torch.nn.functional writes in Python, with its arguments."}
  autodiff: {doc: "has the transforms of functions, as torch.func does: gradients, Jacobians and batching."}
  datasets: {doc: has datasets and the loader that makes batches of them.}
  vision: {doc: "reads, writes and transforms images."}

# Each is an option of the shim's build, and a folder of backend/parts/.
parts:
  safetensors: {doc: Read and write safetensors; needs nlohmann-json}
  models: {doc: Load TorchScript and AOTInductor models}
  weights: {doc: "Read torch.save, NumPy and sharded files, and write checkpoints"}
  export: {doc: Run and write the models of torch.export; needs nlohmann-json, needs: weights}
  nn: {doc: "Layers, optimisers and schedulers"}
  dist: {doc: Process groups and data-parallel training, needs: nn}
  autodiff: {doc: "The transforms of functions, such as grad and vmap"}
  datasets: {doc: Datasets and loaders}
  vision: {doc: "Images; reading and writing them needs libjpeg-turbo and libpng", needs: [datasets, nn]}

enums:
  ErrorKind:
    - Runtime
    - Value
    - Index
    - Type
    - NotImplemented
    - LinearAlgebra
    - OutOfMemory
    - MissingBackend
    - Handle
    - Load

objects:
  ExportedModel: {doc: "is a model that torch.export or export_model recorded, or that AOTInductor compiled."}
  Generator: {doc: is a source of random numbers.}
  ScriptModule: {doc: is a TorchScript module.}
  ScriptObject: {doc: "is an instance of a script's class or of a C++ class, or a member of a script's enum."}
  Storage: {doc: is the memory that a tensor and its views share.}
  Stream: {doc: is a queue of work on a device.}
  Tensor: {doc: is an array of any number of dimensions.}

functions:
  # Tensors
  - func: shape(Tensor self) -> int[]
    doc: returns the size of each dimension.
    tags: [bounded, infallible, pure]
    property: true
  - func: strides(Tensor self) -> int[]
    doc: returns the step of each dimension, in elements.
    property: true
  - func: dtype(Tensor self) -> ScalarType
    doc: returns the type of the elements.
    tags: [bounded, infallible, pure]
    property: true
  - func: device_of(Tensor self) -> Device
    doc: returns the device that holds the elements.
    method: device
    property: true
    tags: [infallible, pure]
  - func: layout_of(Tensor self) -> Layout
    doc: returns how the elements are laid out.
    method: layout
    property: true
    tags: [infallible, pure]
  - func: storage_of(Tensor self) -> Storage
    doc: returns the memory behind a tensor, which its views share.
    method: storage
  - func: element_size(Tensor self) -> int
    doc: returns the size of one element in bytes.
    property: true
    tags: [infallible, pure]
  - func: dim(Tensor self) -> int
    doc: returns the number of dimensions.
    tags: [bounded, pure]
    fallback: true
  - func: numel(Tensor self) -> int
    doc: returns the number of elements.
    tags: [bounded, pure]
    fallback: true
  - func: storage_offset(Tensor self) -> int
    doc: returns the place of the first element in the storage.
    fallback: true
  - func: is_contiguous(Tensor self) -> bool
    doc: tells whether the elements lie in row-major order with no gaps.
    fallback: true
  - func: to_device(Tensor self, Device device, bool non_blocking=False) -> Tensor
    doc: returns the tensor on a device, copying it if it is elsewhere.
    tags: [repeatable, sized, pure]
  - func: to_text(Tensor self, int precision=4, int threshold=1000) -> str
    doc: prints a tensor. One with more than threshold elements shows only its edges.
    tags: pure
  - func: storage_bytes(Storage self) -> int
    doc: returns the size of a storage in bytes.
    method: bytes
    property: true

  # Host data
  - func: from_host(Bytes data, ScalarType dtype, int[] shape) -> Tensor
    doc: copies row-major data into a new CPU tensor, whose size must equal the data's.
    internal: true
    tags: [repeatable, sized, bounded]
  - func: host_length(Tensor self, ScalarType dtype) -> int
    doc: checks that a tensor can be copied out as dtype, and returns its number of elements.
    tags: bounded
    internal: true
  - func: copy_to_host(Tensor self, ScalarType dtype, Bytes buffer) -> ()
    doc: copies the logical values of a tensor to the start of a buffer, in row-major order.
    internal: true
    tags: [repeatable, sized, bounded]

  # Literals. A host flattens its nested lists, and notes the length of each list as it comes to it.
  - func: nested_shape(int[] lengths, int[] fallback) -> int[]
    doc: returns the shape of nested lists, and fails if they are ragged. The fallback has a size for each level, which counts only inside an empty list.
    internal: true
    tags: bounded
  - func: from_numbers(Scalar[] numbers, int[] shape) -> Tensor
    doc: makes a tensor of the dtype that Python's torch.tensor chooses for these numbers.
    internal: true
    tags: [repeatable, sized, bounded]
  - func: converted(Tensor self, ScalarType dtype) -> Tensor
    doc: is Python's self.to(dtype).
    internal: true
    tags: [repeatable, sized]
  - func: rows_of(Tensor self) -> Tensor[]
    doc: returns the views along the first dimension, as Python's list(self) does.
    internal: true
    tags: repeatable
  - func: only_element(Tensor self) -> Scalar
    doc: returns the element of a tensor that has just one.
    internal: true
    tags: bounded
  - func: only_real(Tensor self) -> float
    doc: is Python's float(self).
    internal: true
    tags: bounded
  - func: only_integer(Tensor self) -> int
    doc: is Python's int(self), which drops a fraction.
    internal: true
    tags: bounded
  - func: only_truth(Tensor self) -> bool
    doc: is Python's bool(self).
    internal: true
    tags: bounded

  # Indexing. An index is an integer, a bool, a tensor, a list of integers or bools, which may be
  # nested, None for a new axis, the string "...", or a slice: a tuple of start, stop and step,
  # each an integer or None.
  - func: index_get(Tensor self, Any[] indices) -> Tensor
    doc: is Python's self[indices].
    internal: true
    tags: [repeatable, bounded]
  - func: index_set(Tensor self, Any[] indices, Any value) -> ()
    doc: is Python's self[indices] = value, for a tensor or a number.
    internal: true
    tags: sized

  # For languages with operators. Each side is a tensor or a number, and at least one is a tensor.
  - func: arithmetic(str symbol, Any left, Any right) -> Tensor
    doc: is Python's left + right, or the same with one of - * / % ** @.
    internal: true
    tags: [repeatable, sized, bounded]
  - func: arithmetic_negate(Tensor operand) -> Tensor
    doc: is Python's -operand.
    internal: true
    tags: [repeatable, sized, bounded]

  # Autograd
  - func: requires_grad(Tensor self) -> bool
    doc: tells whether autograd records what is done with a tensor.
    property: true
    tags: infallible
  - func: backward(Tensor self, Tensor? gradient=None, bool? retain_graph=None, bool create_graph=False) -> ()
    doc: adds the gradient of a tensor to each leaf that it was computed from.
    tags: calls_back
  - func: grad(Tensor self) -> Tensor?
    doc: returns the gradient that backward has left on a tensor, if there is one.
  - func: set_grad(Tensor self, Tensor gradient) -> ()
    doc: replaces the gradient of a tensor, as Python's self.grad = gradient does.
  - func: clear_grad(Tensor self) -> ()
    doc: drops the gradient of a tensor.
  - func: autograd_grad(Tensor[] outputs, Tensor[] inputs, Tensor?[]? grad_outputs=None, bool? retain_graph=None, bool create_graph=False, bool allow_unused=False) -> Tensor[]
    doc: returns the gradients of outputs with respect to inputs. With create_graph they can be differentiated again.
    tags: calls_back
  - func: is_grad_enabled() -> bool
    doc: tells whether autograd records the caller's operators.
  - func: is_inference_mode_enabled() -> bool
    doc: tells whether the caller is in inference mode.
  - func: is_autocast_enabled(DeviceType device_type) -> bool
    doc: tells whether the caller has autocast on for a kind of device.

  # Random numbers
  - func: manual_seed(int seed) -> ()
    doc: seeds the default generator of every device.
  - func: new_generator(int seed, Device? device=None) -> Generator
    doc: returns a source of random numbers that is apart from the default one.
  - func: generator_seed(Generator self) -> int
    doc: returns the seed that a generator was last given.
    method: seed
    property: true
  - func: generator_set_seed(Generator self, int seed) -> ()
    doc: starts a generator again from a seed.
    method: set_seed
  - func: generator_state(Generator self) -> Tensor
    doc: returns the state of a generator as a tensor of bytes.
    method: state
  - func: generator_set_state(Generator self, Tensor state) -> ()
    doc: puts a generator back in an earlier state.
    method: set_state

  # The process
  - func: libtorch_version() -> str
    doc: returns the release of libtorch, such as 2.14.1.
  - func: libtorch_config() -> str
    doc: returns libtorch's account of how it was built.
  - func: num_threads() -> int
    doc: returns how many threads one operator may use.
  - func: set_num_threads(int count) -> ()
    doc: sets how many threads one operator may use, for every caller.
  - func: num_interop_threads() -> int
    doc: returns how many threads run the parallel parts of a model.
  - func: set_num_interop_threads(int count) -> ()
    doc: sets how many threads run the parallel parts of a model. It works once, before any has run.
  - func: live_handles() -> int
    doc: counts the tensors and other objects that have not been released.
  - func: live_bytes() -> int
    doc: adds up the memory of the live tensors, counting a storage once however many views it has.
  - func: memory_budget() -> int
    doc: returns by how many bytes tensors may grow before the garbage collector is run.
  - func: set_memory_budget(int bytes) -> ()
    doc: sets by how many bytes tensors may grow before the garbage collector is run. 0 is the default, which follows what is live and the memory limit.
  - func: heavy_call_limit() -> int
    doc: returns how many heavy calls may run at once, in a language whose tasks outnumber its threads.
  - func: set_heavy_call_limit(int count) -> ()
    doc: sets how many heavy calls may run at once, in a language whose tasks outnumber its threads. 0 is the default, one for each processor and at least four.
  - func: callback_call_limit() -> int
    doc: returns how many calls that run callbacks may be under way at once. It rises while their callbacks wait, so a queue must ask again every few milliseconds.
    internal: true
  - func: is_operator_available(str name) -> bool
    doc: tells whether this libtorch can run an operator, such as rms_norm or all.dims. A bare name stands for any of its overloads.

  # Devices
  - func: parse_device(str name) -> Device
    doc: reads the name of a device, such as cuda:1.
  - func: device_name(Device device) -> str
    doc: returns the name of a device, such as cuda:1.
  - func: device_available(DeviceType device_type) -> bool
    doc: tells whether there is a usable device of a kind.
  - func: device_count(DeviceType device_type) -> int
    doc: counts the usable devices of a kind.
  - func: set_device(Device device) -> ()
    doc: chooses the accelerator that a device with no index stands for, in every thread of the process.
  - func: current_device(DeviceType device_type) -> Device
    doc: returns the device of a kind that one with no index stands for.
  - func: synchronize(Device device) -> ()
    doc: waits for all the work that is queued on a device.
  - func: empty_cache(DeviceType device_type) -> ()
    doc: gives the unused memory that libtorch has cached back to the system.
  - func: memory_stats(Device device) -> (int allocated, int peak_allocated, int reserved, int peak_reserved)
    doc: returns the bytes that a device's allocator has handed out and reserved.
  - func: current_stream(Device device) -> Stream
    doc: returns the stream that operators on a device are queued on.
  - func: stream_device(Stream self) -> Device
    doc: returns the device of a stream.
    method: device
    property: true

  # Files and models
  - func: load_script_module(str path, Device? device=None) -> ScriptModule
    doc: loads a TorchScript file. The file is a program, so load only one that you trust.
    part: models
    header: parts/models/models.h
    tags: heavy
  - func: script_module_run(ScriptModule self, Any[] inputs, str method="forward") -> Any
    doc: calls a method of a TorchScript module. With forward, the module's hooks run too.
    part: models
    header: parts/models/models.h
    method: run
    tags: heavy
  - func: script_module_set_training(ScriptModule self, bool training) -> ()
    doc: switches a TorchScript module between training and evaluation.
    part: models
    header: parts/models/models.h
    method: set_training
  - func: script_module_parameters(ScriptModule self) -> (str[] names, Tensor[] tensors)
    doc: returns the parameters of a TorchScript module, with a tied one under its first name only.
    part: models
    header: parts/models/models.h
    method: parameters
  - func: script_object_type_name(ScriptObject self) -> str
    doc: returns the name of the class or enum that a script's value belongs to.
    method: type_name
  - func: script_object_attribute_names(ScriptObject self) -> str[]
    doc: lists the attributes of a script's object. A member of an enum has name and value.
    method: attribute_names
  - func: script_object_attribute(ScriptObject self, str name) -> Any
    doc: returns an attribute or a property of a script's object.
    method: attribute
  - func: script_object_run(ScriptObject self, str method, Any[] inputs) -> Any
    doc: calls a method of a script's object.
    method: run
    tags: heavy
  - func: load_exported_model(str path, str name="model", int runners=1, Device? device=None, str[] allow=[]) -> ExportedModel
    doc: loads a .pt2 file. One from torch.export.save is data, goes to the CPU unless a device is given, and may use files or the network only through the operators in allow. One from AOTInductor serves up to runners calls at once, and holds machine code, so load only one that you trust.
    header: functions/exported_models.h
    tags: heavy
  - func: load_exported_model_from_bytes(Bytes data, str name="model", int runners=1, Device? device=None, str[] allow=[]) -> ExportedModel
    doc: is load_exported_model for a file's contents.
    header: functions/exported_models.h
    tags: [heavy, fallible]
  - func: exported_model_run(ExportedModel self, Tensor[] inputs) -> Tensor[]
    doc: runs an exported model on its flattened inputs.
    header: functions/exported_models.h
    method: run
    tags: heavy
  - func: load_library(str path) -> ()
    doc: loads a shared library, which registers its operators.
  - func: call_operator(str name, Any[] arguments, str[] keywords=[]) -> Any[]
    doc: calls a registered operator, such as aten::add.Tensor. The keywords name the last arguments.
    tags: sized
