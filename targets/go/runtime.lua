-- What the hand-written runtime exports, so that no generated name collides with it.
-- The suite `lint` checks these lists against the source.
return {
  package = [[
    At Autocast Between Bfloat16Bits CPU CUDA Collect CopyToSlice Device Dict DictEntry Element Ellipsis EnableGrad
    Error Float16Bits From FromBuffer FromDLPack FromNested FromSlice FromValue InOrder InferenceMode Lookup MPS Meta
    Must NewAxis NoAutocast NoGrad None Opt Scalar Scope SetAt Some Span TensorOf ToDLPack ToNested ToSlice ToValue Try
    Tuple Until Whole WithData WithScope XPU
  ]],
  Tensor = [[At Format ItemBool ItemFloat ItemInt Rows SetAt String]],
  ["package nn"] = "ModuleOf",
}
