-- What the hand-written runtime exports from the root module. The module's export list is written
-- from this, so GHC refuses a name that the source lacks, and exports none that is missing here.
local function words(text)
  local list = {}
  for word in text:gmatch("%S+") do
    list[#list + 1] = word
  end
  return list
end

local function section(heading, names)
  return { heading = heading, names = words(names) }
end

return {
  sections = {
    section("Lifetimes", "Object isAbsent free scope keep replace replaceAll unscope collect"),
    section("Modes", "noGrad enableGrad inferenceMode autocast noAutocast"),
    section("Errors", "TorchError errorBacktrace"),
    section("Values", "Scalar Device cpu cuda mps xpu Value Enumeration"),
    section("Host data", [[
      Element StorableElement Float16Bits Bfloat16Bits fromList vector toList itemAs fromByteString toByteString
      fromPtr copyToPtr
    ]]),
    section("Printing", "Printable print"),
    section("Nested lists", "Nested tensor toLists rows"),
    section("Shared memory", "shareForeignPtr withData DLManagedTensor toDLPack fromDLPack"),
    section("Indexing", "Index getItem setItem setItemScalar"),
  },
  -- The constructors, fields and methods that go with a type or a class.
  members = {
    Bfloat16Bits = words("Bfloat16Bits"),
    Device = words("Device deviceType deviceIndex"),
    Enumeration = words("enumValue"),
    Float16Bits = words("Float16Bits"),
    Index = words("At All Slice NewAxis Ellipsis Indices ByTensor ByBool ByBools ByLists From UpTo Between"),
    Scalar = words("BoolScalar IntScalar FloatScalar ComplexScalar UnsignedScalar"),
    TorchError = words("errorKind errorOperator errorMessage"),
    Value = words([[
      NoneValue BoolValue IntValue FloatValue ComplexValue StringValue DeviceValue TensorValue GeneratorValue
      StorageValue StreamValue ListValue TupleValue DictValue UnsignedValue ScriptObjectValue
    ]]),
  },
  -- What Torch.Pure has besides its operators.
  pure_sections = {
    section("Tensors", "Tensor tensor toLists toList itemAs toDouble toInt (!) freeze thaw"),
    section("Records of parameters",
      "Parameters namedParameters mapParameters zipParametersWith saveParameters loadParameters"),
    section("Training", "grad valueAndGrad Trainer newTrainer trainerOptimizer step"),
  },
  -- The objects that only the runtime sees.
  hidden = set("Borrow"),
  -- The hand-written modules that the package exposes.
  modules = words("Internal Value"),
}
