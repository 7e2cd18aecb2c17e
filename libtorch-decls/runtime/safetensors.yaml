# Safetensors, in files and in memory.
part: safetensors
header: parts/safetensors/safetensors.h

functions:
  - func: load_safetensors(str path, Device? device=None) -> Dict(str, Tensor)
    doc: reads the tensors of a safetensors file, and refuses any other format.
    tags: [repeatable, heavy, fallible]
  - func: load_safetensors_metadata(str path) -> Dict(str, str)
    doc: reads the metadata of a safetensors file.
    tags: fallible
  - func: save_safetensors(str path, Dict(str, Tensor) tensors, Dict(str, str)? metadata=None) -> ()
    doc: writes a safetensors file, which replaces an old one only once it is whole.
    tags: [heavy, fallible]
  - func: load_safetensors_from_bytes(Bytes data, Device? device=None) -> Dict(str, Tensor)
    doc: reads the tensors in the contents of a safetensors file, and refuses any other format. The tensors are copies.
    tags: [repeatable, heavy, fallible]
  - func: safetensors_metadata_from_bytes(Bytes data) -> Dict(str, str)
    doc: reads the metadata in the contents of a safetensors file.
    tags: fallible
