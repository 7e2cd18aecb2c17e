-- What the generated code must know of the hand-written runtime. The suite `lint` checks
-- the names against the sources.

local TYPES = [[
  Arena BFloat16 Call Callback Complex128 Complex64 Deallocator Device Dict GeneralIndex Handle IndexListItem
  KeyPlaces LentBlock Loan ModeBlock NestedElements OpenPass Scalar ScalarConvertible SpecialIndex TensorElement
  TensorIndex TensorOrNumber TorchError Value ValueConvertible
]]

-- The functions and properties that stand where generated ones do.
local MEMBERS = {
  ["the module"] = [[
    canAllocate checked copied fields isLoaded lending loadFailure loadLibtorch moduleOfFields naming negativeEnd
    orStop passIterator requireLibtorch requireRoom shapeOrError sliceValue tensor trampoline unwrapped withAutocast
    withGrad
    withInferenceMode withNoGrad
  ]],
  Handle = "disown free handle isAbsent isFreed",
  Tensor = [[
    assign borrow copyElements description elements indexValue operandValue read rows setItem toArray toDLPack toList
    toValue torchValue withUnsafeBufferPointer withUnsafeMutableBufferPointer write
  ]],
}

local members = {}
for owner, names in pairs(MEMBERS) do
  members[owner] = set(names)
end

return { types = set(TYPES), members = members }
