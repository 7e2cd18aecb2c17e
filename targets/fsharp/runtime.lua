-- What the generated code must know of the hand-written runtime.

-- F# compiles files in order. Generated/Objects and Generated/Slices build on the runtime's types.
local FILES = [[
  Generated/Enums Generated/Shim Runtime/Native Runtime/TorchException Runtime/Loader Runtime/Arguments
  Runtime/Collector Runtime/Handle Generated/ObjectTypes Runtime/Blocks Runtime/Call Runtime/Slots Runtime/Tensor
  Runtime/Value Generated/Objects Runtime/HostData Runtime/Indexing Generated/Slices Runtime/Safetensors
]]

-- The hand-written members, by the type that has them.
local NAMES = {
  torch = "scope unscope no_grad enable_grad inference_mode autocast no_autocast tensor "
    .. "load_safetensors load_safetensors_metadata save_safetensors",
  Tensor = "is_absent copy_to to_array to_item",
}

return { files = FILES, names = NAMES }
