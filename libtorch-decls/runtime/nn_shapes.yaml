# Pooling, padding and reshaping. A list of one size stands for it in every dimension.
part: nn
namespace: nn
header: parts/nn/nn.h

classes:
  - func: MaxPool1d(int[] kernel_size, int[]? stride=None, int[] padding=[0], int[] dilation=[1], bool return_indices=False, bool ceil_mode=False) -> Module
    kernel: construct_layer
    doc: makes a layer that takes the maximum of each window of one dimension.
  - func: MaxPool2d(int[] kernel_size, int[]? stride=None, int[] padding=[0], int[] dilation=[1], bool return_indices=False, bool ceil_mode=False) -> Module
    kernel: construct_layer
    doc: makes a layer that takes the maximum of each window of two dimensions.
  - func: MaxPool3d(int[] kernel_size, int[]? stride=None, int[] padding=[0], int[] dilation=[1], bool return_indices=False, bool ceil_mode=False) -> Module
    kernel: construct_layer
    doc: makes a layer that takes the maximum of each window of three dimensions.
  - func: MaxUnpool1d(int[] kernel_size, int[]? stride=None, int[] padding=[0]) -> Module
    kernel: construct_layer
    doc: makes a layer that puts the maxima of a MaxPool1d back among zeros, for forward_unpool.
  - func: MaxUnpool2d(int[] kernel_size, int[]? stride=None, int[] padding=[0]) -> Module
    kernel: construct_layer
    doc: makes a layer that puts the maxima of a MaxPool2d back among zeros, for forward_unpool.
  - func: MaxUnpool3d(int[] kernel_size, int[]? stride=None, int[] padding=[0]) -> Module
    kernel: construct_layer
    doc: makes a layer that puts the maxima of a MaxPool3d back among zeros, for forward_unpool.
  - func: AvgPool1d(int[] kernel_size, int[]? stride=None, int[] padding=[0], bool ceil_mode=False, bool count_include_pad=True) -> Module
    kernel: construct_layer
    doc: makes a layer that takes the mean of each window of one dimension.
  - func: AvgPool2d(int[] kernel_size, int[]? stride=None, int[] padding=[0], bool ceil_mode=False, bool count_include_pad=True, int? divisor_override=None) -> Module
    kernel: construct_layer
    doc: makes a layer that takes the mean of each window of two dimensions.
  - func: AvgPool3d(int[] kernel_size, int[]? stride=None, int[] padding=[0], bool ceil_mode=False, bool count_include_pad=True, int? divisor_override=None) -> Module
    kernel: construct_layer
    doc: makes a layer that takes the mean of each window of three dimensions.
  - func: LPPool1d(float norm_type, int[] kernel_size, int[]? stride=None, bool ceil_mode=False) -> Module
    kernel: construct_layer
    doc: makes a layer that takes a root of the sum of powers in each window of one dimension.
  - func: LPPool2d(float norm_type, int[] kernel_size, int[]? stride=None, bool ceil_mode=False) -> Module
    kernel: construct_layer
    doc: makes a layer that takes a root of the sum of powers in each window of two dimensions.
  - func: LPPool3d(float norm_type, int[] kernel_size, int[]? stride=None, bool ceil_mode=False) -> Module
    kernel: construct_layer
    doc: makes a layer that takes a root of the sum of powers in each window of three dimensions.
  - func: FractionalMaxPool2d(int[] kernel_size, int[]? output_size=None, float[]? output_ratio=None, bool return_indices=False, Tensor? _random_samples=None) -> Module
    kernel: construct_layer
    doc: makes a max-pooling of two dimensions whose windows lie at random steps.
  - func: FractionalMaxPool3d(int[] kernel_size, int[]? output_size=None, float[]? output_ratio=None, bool return_indices=False, Tensor? _random_samples=None) -> Module
    kernel: construct_layer
    doc: makes a max-pooling of three dimensions whose windows lie at random steps.
  - func: AdaptiveMaxPool1d(int[] output_size, bool return_indices=False) -> Module
    kernel: construct_layer
    doc: makes a max-pooling of one dimension to a fixed size, in which -1 keeps that of the input.
  - func: AdaptiveMaxPool2d(int[] output_size, bool return_indices=False) -> Module
    kernel: construct_layer
    doc: makes a max-pooling of two dimensions to a fixed size, in which -1 keeps that of the input.
  - func: AdaptiveMaxPool3d(int[] output_size, bool return_indices=False) -> Module
    kernel: construct_layer
    doc: makes a max-pooling of three dimensions to a fixed size, in which -1 keeps that of the input.
  - func: AdaptiveAvgPool1d(int[] output_size) -> Module
    kernel: construct_layer
    doc: makes an average pooling of one dimension to a fixed size, in which -1 keeps that of the input.
  - func: AdaptiveAvgPool2d(int[] output_size) -> Module
    kernel: construct_layer
    doc: makes an average pooling of two dimensions to a fixed size, in which -1 keeps that of the input.
  - func: AdaptiveAvgPool3d(int[] output_size) -> Module
    kernel: construct_layer
    doc: makes an average pooling of three dimensions to a fixed size, in which -1 keeps that of the input.
  - func: ZeroPad1d(int[] padding) -> Module
    kernel: construct_layer
    doc: makes a layer that pads one dimension with zeros.
  - func: ZeroPad2d(int[] padding) -> Module
    kernel: construct_layer
    doc: makes a layer that pads two dimensions with zeros.
  - func: ZeroPad3d(int[] padding) -> Module
    kernel: construct_layer
    doc: makes a layer that pads three dimensions with zeros.
  - func: ConstantPad1d(int[] padding, float value) -> Module
    kernel: construct_layer
    doc: makes a layer that pads one dimension with a value.
  - func: ConstantPad2d(int[] padding, float value) -> Module
    kernel: construct_layer
    doc: makes a layer that pads two dimensions with a value.
  - func: ConstantPad3d(int[] padding, float value) -> Module
    kernel: construct_layer
    doc: makes a layer that pads three dimensions with a value.
  - func: ReflectionPad1d(int[] padding) -> Module
    kernel: construct_layer
    doc: makes a layer that pads one dimension with the mirror image of the input.
  - func: ReflectionPad2d(int[] padding) -> Module
    kernel: construct_layer
    doc: makes a layer that pads two dimensions with the mirror image of the input.
  - func: ReflectionPad3d(int[] padding) -> Module
    kernel: construct_layer
    doc: makes a layer that pads three dimensions with the mirror image of the input.
  - func: ReplicationPad1d(int[] padding) -> Module
    kernel: construct_layer
    doc: makes a layer that pads one dimension by repeating the edges.
  - func: ReplicationPad2d(int[] padding) -> Module
    kernel: construct_layer
    doc: makes a layer that pads two dimensions by repeating the edges.
  - func: ReplicationPad3d(int[] padding) -> Module
    kernel: construct_layer
    doc: makes a layer that pads three dimensions by repeating the edges.
  - func: CircularPad1d(int[] padding) -> Module
    kernel: construct_layer
    doc: makes a layer that pads one dimension by wrapping around.
  - func: CircularPad2d(int[] padding) -> Module
    kernel: construct_layer
    doc: makes a layer that pads two dimensions by wrapping around.
  - func: CircularPad3d(int[] padding) -> Module
    kernel: construct_layer
    doc: makes a layer that pads three dimensions by wrapping around.
  - func: Flatten(int start_dim=1, int end_dim=-1) -> Module
    kernel: construct_layer
    doc: makes a layer that merges a run of dimensions.
  - func: Unflatten(int dim, int[] unflattened_size) -> Module
    kernel: construct_layer
    doc: makes a layer that splits a dimension into several.
  - func: Fold(int[] output_size, int[] kernel_size, int[] dilation=[1], int[] padding=[0], int[] stride=[1]) -> Module
    kernel: construct_layer
    doc: makes a layer that adds up columns of patches into an image.
  - func: Unfold(int[] kernel_size, int[] dilation=[1], int[] padding=[0], int[] stride=[1]) -> Module
    kernel: construct_layer
    doc: makes a layer that lays out the patches of an image as columns.
  - func: PixelShuffle(int upscale_factor) -> Module
    kernel: construct_layer
    doc: makes a layer that trades channels for height and width.
  - func: PixelUnshuffle(int downscale_factor) -> Module
    kernel: construct_layer
    doc: makes a layer that trades height and width for channels.
  - func: ChannelShuffle(int groups) -> Module
    kernel: construct_layer
    doc: makes a layer that interleaves groups of channels.
  - func: Upsample(int[]? size=None, float[]? scale_factor=None, str mode="nearest", bool? align_corners=None, bool? recompute_scale_factor=None) -> Module
    kernel: construct_layer
    doc: makes a layer that resizes to a size or by a factor.
  - func: UpsamplingNearest2d(int[]? size=None, float[]? scale_factor=None) -> Module
    kernel: construct_layer
    doc: makes an Upsample of images that takes the nearest pixel.
  - func: UpsamplingBilinear2d(int[]? size=None, float[]? scale_factor=None) -> Module
    kernel: construct_layer
    doc: makes an Upsample of images that is bilinear, with the corners aligned.
