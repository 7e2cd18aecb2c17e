# Recurrent layers, attention and transformers.
part: nn
namespace: nn
header: parts/nn/nn.h

classes:
  - func: RNN(int input_size, int hidden_size, int num_layers=1, str nonlinearity="tanh", bool bias=True, bool batch_first=False, float dropout=0.0, bool bidirectional=False, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a plain recurrent network with "tanh" or "relu", for forward_rnn.
    tags: heavy
    subtype: RnnModule
  - func: LSTM(int input_size, int hidden_size, int num_layers=1, bool bias=True, bool batch_first=False, float dropout=0.0, bool bidirectional=False, int proj_size=0, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a long short-term memory network, for forward_lstm.
    tags: heavy
    subtype: LstmModule
  - func: GRU(int input_size, int hidden_size, int num_layers=1, bool bias=True, bool batch_first=False, float dropout=0.0, bool bidirectional=False, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a network of gated recurrent units, for forward_rnn.
    tags: heavy
    subtype: RnnModule
  - func: RNNCell(int input_size, int hidden_size, bool bias=True, str nonlinearity="tanh", Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes one step of an RNN, for forward_cell.
    tags: heavy
  - func: LSTMCell(int input_size, int hidden_size, bool bias=True, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes one step of an LSTM, for forward_lstm_cell.
    tags: heavy
    subtype: LstmCellModule
  - func: GRUCell(int input_size, int hidden_size, bool bias=True, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes one step of a GRU, for forward_cell.
    tags: heavy
  - func: MultiheadAttention(int embed_dim, int num_heads, float dropout=0.0, bool bias=True, bool add_bias_kv=False, bool add_zero_attn=False, int? kdim=None, int? vdim=None, bool batch_first=False, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes attention of several heads with its projections, for forward_attention.
    tags: heavy
    subtype: AttentionModule
  - func: TransformerEncoderLayer(int d_model, int nhead, int dim_feedforward=2048, float dropout=0.1, str activation="relu", float layer_norm_eps=1e-05, bool batch_first=False, bool norm_first=False, bool bias=True, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a block of self-attention and a feed-forward network with "relu" or "gelu", for forward or forward_encoder.
    tags: heavy
  - func: TransformerDecoderLayer(int d_model, int nhead, int dim_feedforward=2048, float dropout=0.1, str activation="relu", float layer_norm_eps=1e-05, bool batch_first=False, bool norm_first=False, bool bias=True, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a block of self-attention, attention to a memory and a feed-forward network, for forward_decoder.
    tags: heavy
    subtype: DecoderModule
  - func: TransformerEncoder(Module encoder_layer, int num_layers, Module? norm=None, bool enable_nested_tensor=True, bool mask_check=True) -> Module
    kernel: construct_layer
    doc: makes a stack of copies of a layer, for forward or forward_encoder. It never uses nested tensors.
    tags: heavy
  - func: TransformerDecoder(Module decoder_layer, int num_layers, Module? norm=None) -> Module
    kernel: construct_layer
    doc: makes a stack of copies of a layer, for forward_decoder.
    tags: heavy
    subtype: DecoderModule
  - func: Transformer(int d_model=512, int nhead=8, int num_encoder_layers=6, int num_decoder_layers=6, int dim_feedforward=2048, float dropout=0.1, str activation="relu", Module? custom_encoder=None, Module? custom_decoder=None, float layer_norm_eps=1e-05, bool batch_first=False, bool norm_first=False, bool bias=True, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes an encoder and a decoder, for forward_transformer.
    tags: heavy
    subtype: TransformerModule
