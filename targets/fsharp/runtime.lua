-- What the generated code must know of the hand-written runtime.

local function written(name)
  return { path = "Runtime/" .. name }
end

local function generated(name)
  return { path = "Generated/" .. name, template = name .. ".fs" }
end

return {
  -- F# compiles files in order.
  files = {
    generated("Enums"), generated("Shim"), generated("Abi"), written("Native"), written("TorchException"),
    written("Loader"), generated("Arguments"), written("Loans"), written("Handle"), written("Collector"),
    written("Blocks"), written("Call"), written("Slots"), generated("Tensor"), written("Passes"),
    generated("ObjectTypes"), generated("Value"), written("Callbacks"), generated("Objects"), written("Elements"),
    written("HostData"), written("Nested"), written("SharedData"), generated("Indexing"), generated("Slices"),
    written("Powers"),
  },

  -- Its types, and its members of the two types that operators extend. The suite `lint` checks them.
  names = {
    ["the F# namespace"] = set([[
      BFloat16 Block Call Callback Collector CollectorRound Complex64 DataReader Device Entry ErrorFields Frame Handle
      Held HostFunction Ints KeyIndex Ledger Ledgers Loans NativeError Optional Pin Power Scalar Scope Sentinel Slot
      Tensor TensorIndex TensorOrNumber TorchException Trampoline Value torch
    ]]),
    torch = set([[
      autocast enable_grad from_buffer from_dlpack inference_mode no_autocast no_grad scope tensor unscope
    ]]),
    Tensor = set("borrow_data copy_to is_absent to_array to_dlpack to_item tolist"),
  },

  -- The types that Call passes and reads by hand, since the runtime needs them or their speed matters.
  carried = set([[
    any any_list bool bool_list bytes device float float_list int int_list loan scalar scalar_list string string_list
    tensor tensor_list tensor_or_none_list
  ]]),
}
