# Files of weights. docs/weights.md lists the formats and the limits.
part: weights
header: parts/weights/weights.h

functions:
  - func: load_tensors(str path, Device? device=None) -> Dict(str, Tensor)
    doc: reads the tensors of a safetensors, torch.save, TorchScript or NumPy file, or of a model's folder or index of shards. Nested ones get dotted names. They go to the CPU unless a device is given. Nothing in the file is run.
    tags: [repeatable, heavy, fallible]
  - func: load_tensors_from_bytes(Bytes data, Device? device=None) -> Dict(str, Tensor)
    doc: is load_tensors for a file's contents. The tensors are copies.
    tags: [repeatable, heavy, fallible]
  - func: map_tensors(str path) -> Dict(str, Tensor)
    doc: is load_tensors with the file mapped into memory, so that only what is used is read. While the tensors live, nothing may write to that file in place or truncate it.
    tags: [repeatable, heavy, fallible]
  - func: load_checkpoint(str path, Device? device=None) -> Any
    doc: reads the whole nested value of any file that load_tensors reads. An instance of an unknown class becomes a dict of its attributes. Nothing in the file is run.
    tags: [repeatable, heavy, fallible]
  - func: load_checkpoint_from_bytes(Bytes data, Device? device=None) -> Any
    doc: is load_checkpoint for a file's contents. The tensors are copies.
    tags: [repeatable, heavy, fallible]
  - func: map_checkpoint(str path) -> Any
    doc: is load_checkpoint with the file mapped into memory. While the tensors live, nothing may write to that file in place or truncate it.
    tags: [repeatable, heavy, fallible]
  - func: save_checkpoint(str path, Any value) -> ()
    doc: writes tensors, numbers, strings and devices, in any nesting of lists, tuples and dicts, for load_checkpoint or Python's torch.load. The old file is replaced only once the new one is whole.
    tags: [heavy, fallible]
