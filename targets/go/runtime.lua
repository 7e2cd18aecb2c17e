-- What the hand-written runtime exports, so that no generated name collides with it.
-- tests/targets/go/names checks these lists against the source.
return {
  package = [[
    At Autocast Between Bfloat16Bits CPU CUDA Collect CopyToSlice Device Dict DictEntry DividedBy Element Ellipsis
    EnableGrad Error Float16Bits From FromBuffer FromDLPack FromNested FromSlice FromValue InferenceMode
    LoadSafetensors LoadSafetensorsMetadata Lookup MPS Meta Minus Modulo Must NewAxis NoAutocast NoGrad None Opt Plus
    RaisedTo SaveSafetensors Scalar Scope SetAt Some Span TensorOf Times ToDLPack ToNested ToSlice ToValue Try Tuple
    Until Whole WithData WithOrderedDicts WithScope XPU
  ]],
  Tensor = [[
    At AtLeast AtMost DividedBy EqualTo Format GreaterThan LessThan Minus Modulo NotEqualTo Plus RaisedTo Rows SetAt
    String Times
  ]],
}
