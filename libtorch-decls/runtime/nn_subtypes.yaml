# The layers that have no forward of one input. Each kind has a type, so that a compiler checks how it is run.
part: nn
namespace: nn
header: parts/nn/nn.h

objects:
  Module:
    subtypes:
      LossModule: "is a loss of an input and a target, such as CrossEntropyLoss."
      PairLossModule: is a CosineEmbeddingLoss or a MarginRankingLoss.
      TripletModule: is a TripletMarginLoss or a TripletMarginWithDistanceLoss.
      GaussianModule: is a GaussianNLLLoss.
      CtcModule: is a CTCLoss.
      AdaptiveModule: is an AdaptiveLogSoftmaxWithLoss.
      RnnModule: is an RNN or a GRU.
      LstmModule: is an LSTM.
      LstmCellModule: is an LSTMCell.
      AttentionModule: is a MultiheadAttention.
      DecoderModule: is a TransformerDecoder or a TransformerDecoderLayer.
      TransformerModule: is a Transformer.

functions:
  - func: as_module(Module layer) -> Module
    doc: returns a layer of any type as a Module, for a list or an option that takes those.
  - func: as_loss(Module layer) -> Module
    doc: returns a module that was found by name as a loss of an input and a target, or fails if it is none.
    subtype: LossModule
    kernel: cast_layer
  - func: as_pair_loss(Module layer) -> Module
    doc: returns a module that was found by name as a CosineEmbeddingLoss or a MarginRankingLoss, or fails if it is none.
    subtype: PairLossModule
    kernel: cast_layer
  - func: as_triplet(Module layer) -> Module
    doc: returns a module that was found by name as a TripletMarginLoss or a TripletMarginWithDistanceLoss, or fails if it is none.
    subtype: TripletModule
    kernel: cast_layer
  - func: as_gaussian(Module layer) -> Module
    doc: returns a module that was found by name as a GaussianNLLLoss, or fails if it is none.
    subtype: GaussianModule
    kernel: cast_layer
  - func: as_ctc(Module layer) -> Module
    doc: returns a module that was found by name as a CTCLoss, or fails if it is none.
    subtype: CtcModule
    kernel: cast_layer
  - func: as_adaptive(Module layer) -> Module
    doc: returns a module that was found by name as an AdaptiveLogSoftmaxWithLoss, or fails if it is none.
    subtype: AdaptiveModule
    kernel: cast_layer
  - func: as_rnn(Module layer) -> Module
    doc: returns a module that was found by name as an RNN or a GRU, or fails if it is none.
    subtype: RnnModule
    kernel: cast_layer
  - func: as_lstm(Module layer) -> Module
    doc: returns a module that was found by name as an LSTM, or fails if it is none.
    subtype: LstmModule
    kernel: cast_layer
  - func: as_lstm_cell(Module layer) -> Module
    doc: returns a module that was found by name as an LSTMCell, or fails if it is none.
    subtype: LstmCellModule
    kernel: cast_layer
  - func: as_attention(Module layer) -> Module
    doc: returns a module that was found by name as a MultiheadAttention, or fails if it is none.
    subtype: AttentionModule
    kernel: cast_layer
  - func: as_decoder(Module layer) -> Module
    doc: returns a module that was found by name as a TransformerDecoder or a TransformerDecoderLayer, or fails if it is none.
    subtype: DecoderModule
    kernel: cast_layer
  - func: as_transformer(Module layer) -> Module
    doc: returns a module that was found by name as a Transformer, or fails if it is none.
    subtype: TransformerModule
    kernel: cast_layer
