# Safetensors in memory. runtime.yaml has the functions for files.
feature: weights
part: safetensors
header: parts/safetensors/safetensors.h

functions:
  - func: load_safetensors_from_bytes(Bytes data, Device? device=None) -> Dict(str, Tensor)
    doc: reads the tensors in the contents of a safetensors file, and refuses any other format. The tensors are copies.
    tags: [repeatable, heavy, fallible]
  - func: safetensors_metadata_from_bytes(Bytes data) -> Dict(str, str)
    doc: reads the metadata in the contents of a safetensors file.
    tags: fallible
