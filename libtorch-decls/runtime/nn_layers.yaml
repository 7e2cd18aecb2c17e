# Containers, and the layers that hold weights. A list of one size stands for it in every dimension.
part: nn
namespace: nn
header: parts/nn/nn.h

classes:
  - func: Sequential(Module[] args) -> Module
    kernel: construct_layer
    doc: makes a module that applies its children in order.
  - func: ModuleList(Module[]? modules=None) -> Module
    kernel: construct_layer
    doc: makes a module whose children are named by their indices.
  - func: ModuleDict((str, Module)[]? modules=None) -> Module
    kernel: construct_layer
    doc: makes a module of named children.
  - func: ParameterList(Tensor[]? values=None) -> Module
    kernel: construct_layer
    doc: makes a module whose parameters are named by their indices.
  - func: ParameterDict((str, Tensor)[]? parameters=None) -> Module
    kernel: construct_layer
    doc: makes a module of named parameters.
  - func: Linear(int in_features, int out_features, bool bias=True, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a layer that multiplies the last dimension by a learned matrix, and adds a bias.
    tags: heavy
  - func: Bilinear(int in1_features, int in2_features, int out_features, bool bias=True, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a layer of learned bilinear forms of two inputs, for forward_pair.
    tags: heavy
  - func: Conv1d(int in_channels, int out_channels, int[] kernel_size, int[] stride=[1], Any padding=0, int[] dilation=[1], int groups=1, bool bias=True, str padding_mode="zeros", Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a convolution over one dimension. Its padding is a number, a list of them, "same" or "valid".
    tags: heavy
  - func: Conv2d(int in_channels, int out_channels, int[] kernel_size, int[] stride=[1], Any padding=0, int[] dilation=[1], int groups=1, bool bias=True, str padding_mode="zeros", Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a convolution over two dimensions. Its padding is a number, a list of them, "same" or "valid".
    tags: heavy
  - func: Conv3d(int in_channels, int out_channels, int[] kernel_size, int[] stride=[1], Any padding=0, int[] dilation=[1], int groups=1, bool bias=True, str padding_mode="zeros", Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a convolution over three dimensions. Its padding is a number, a list of them, "same" or "valid".
    tags: heavy
  - func: ConvTranspose1d(int in_channels, int out_channels, int[] kernel_size, int[] stride=[1], int[] padding=[0], int[] output_padding=[0], int groups=1, bool bias=True, int[] dilation=[1], str padding_mode="zeros", Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a transposed convolution over one dimension.
    tags: heavy
  - func: ConvTranspose2d(int in_channels, int out_channels, int[] kernel_size, int[] stride=[1], int[] padding=[0], int[] output_padding=[0], int groups=1, bool bias=True, int[] dilation=[1], str padding_mode="zeros", Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a transposed convolution over two dimensions.
    tags: heavy
  - func: ConvTranspose3d(int in_channels, int out_channels, int[] kernel_size, int[] stride=[1], int[] padding=[0], int[] output_padding=[0], int groups=1, bool bias=True, int[] dilation=[1], str padding_mode="zeros", Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a transposed convolution over three dimensions.
    tags: heavy
  - func: Embedding(int num_embeddings, int embedding_dim, int? padding_idx=None, float? max_norm=None, float norm_type=2.0, bool scale_grad_by_freq=False, bool sparse=False, Tensor? _weight=None, bool _freeze=False, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a table of learned vectors, which its input indexes.
    tags: heavy
  - func: EmbeddingBag(int num_embeddings, int embedding_dim, float? max_norm=None, float norm_type=2.0, bool scale_grad_by_freq=False, str mode="mean", bool sparse=False, Tensor? _weight=None, bool include_last_offset=False, int? padding_idx=None, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a table of learned vectors that gives the "sum", "mean" or "max" of each bag of indices, for forward_bags.
    tags: heavy
  - func: BatchNorm1d(int num_features, float eps=1e-05, float? momentum=0.1, bool affine=True, bool track_running_stats=True, Device? device=None, ScalarType? dtype=None, bool bias=True) -> Module
    kernel: construct_layer
    doc: makes a layer that normalises each channel over the batch and one dimension. With no momentum, its statistics are plain averages.
  - func: BatchNorm2d(int num_features, float eps=1e-05, float? momentum=0.1, bool affine=True, bool track_running_stats=True, Device? device=None, ScalarType? dtype=None, bool bias=True) -> Module
    kernel: construct_layer
    doc: makes a layer that normalises each channel over the batch and two dimensions. With no momentum, its statistics are plain averages.
  - func: BatchNorm3d(int num_features, float eps=1e-05, float? momentum=0.1, bool affine=True, bool track_running_stats=True, Device? device=None, ScalarType? dtype=None, bool bias=True) -> Module
    kernel: construct_layer
    doc: makes a layer that normalises each channel over the batch and three dimensions. With no momentum, its statistics are plain averages.
  - func: InstanceNorm1d(int num_features, float eps=1e-05, float? momentum=0.1, bool affine=False, bool track_running_stats=False, Device? device=None, ScalarType? dtype=None, bool bias=True) -> Module
    kernel: construct_layer
    doc: makes a layer that normalises each channel of each sample over one dimension.
  - func: InstanceNorm2d(int num_features, float eps=1e-05, float? momentum=0.1, bool affine=False, bool track_running_stats=False, Device? device=None, ScalarType? dtype=None, bool bias=True) -> Module
    kernel: construct_layer
    doc: makes a layer that normalises each channel of each sample over two dimensions.
  - func: InstanceNorm3d(int num_features, float eps=1e-05, float? momentum=0.1, bool affine=False, bool track_running_stats=False, Device? device=None, ScalarType? dtype=None, bool bias=True) -> Module
    kernel: construct_layer
    doc: makes a layer that normalises each channel of each sample over three dimensions.
  - func: GroupNorm(int num_groups, int num_channels, float eps=1e-05, bool affine=True, Device? device=None, ScalarType? dtype=None, bool bias=True) -> Module
    kernel: construct_layer
    doc: makes a layer that normalises each sample over groups of its channels.
  - func: LayerNorm(int[] normalized_shape, float eps=1e-05, bool elementwise_affine=True, bool bias=True, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a layer that normalises over the last dimensions.
  - func: RMSNorm(int[] normalized_shape, float? eps=None, bool elementwise_affine=True, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a layer that divides by the root mean square of the last dimensions.
  - func: LocalResponseNorm(int size, float alpha=0.0001, float beta=0.75, float k=1.0) -> Module
    kernel: construct_layer
    doc: makes a layer that damps each value by the squares in the channels around it.
