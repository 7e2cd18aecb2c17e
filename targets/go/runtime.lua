-- What the hand-written runtime exports, so that no generated name collides with it.
-- tests/targets/go/names checks these lists against the source.
return {
  package = [[
    At Autocast Between Bfloat16Bits CPU CUDA Collect CopyToSlice Device Dict DictEntry Element Ellipsis EnableGrad
    Error Float16Bits From FromBuffer FromDLPack FromSlice FromValue InferenceMode LoadSafetensors
    LoadSafetensorsMetadata Lookup MPS Meta Must NewAxis NoAutocast NoGrad None Opt SaveSafetensors Scalar Scope
    SetAt Some Span ToDLPack ToSlice ToValue Try Tuple Until Whole WithData WithOrderedDicts WithScope XPU
  ]],
  Tensor = [[At SetAt String]],
}
