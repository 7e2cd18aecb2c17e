# The pooling of torch.nn.functional. A list of one size stands for it in every dimension.
part: nn
namespace: functional
header: parts/nn/functional.h

functions:
  - func: max_pool1d(Tensor input, int[] kernel_size, int[]? stride=None, int[] padding=[0], int[] dilation=[1], bool ceil_mode=False) -> Tensor
    kernel: apply_layer
    doc: takes the maximum of each window of a sequence.
    tags: [sized, repeatable]
  - func: max_pool1d_with_indices(Tensor input, int[] kernel_size, int[]? stride=None, int[] padding=[0], int[] dilation=[1], bool ceil_mode=False) -> (Tensor output, Tensor indices)
    kernel: apply_with_indices
    doc: is max_pool1d, and also returns where each maximum was.
    tags: [sized, repeatable]
  - func: max_unpool1d(Tensor input, Tensor indices, int[] kernel_size, int[]? stride=None, int[] padding=[0], int[]? output_size=None) -> Tensor
    kernel: apply_layer
    doc: puts the maxima of a sequence back in their places, among zeros.
    tags: [sized, repeatable]
  - func: lp_pool1d(Tensor input, float norm_type, int[] kernel_size, int[]? stride=None, bool ceil_mode=False) -> Tensor
    kernel: apply_layer
    doc: takes the norm of each window of a sequence.
    tags: [sized, repeatable]
  - func: adaptive_max_pool1d(Tensor input, int[] output_size) -> Tensor
    kernel: apply_layer
    doc: shrinks a sequence to a size by taking maxima.
    tags: [sized, repeatable]
  - func: adaptive_max_pool1d_with_indices(Tensor input, int[] output_size) -> (Tensor output, Tensor indices)
    kernel: apply_with_indices
    doc: is adaptive_max_pool1d, and also returns where each maximum was.
    tags: [sized, repeatable]
  - func: max_pool2d(Tensor input, int[] kernel_size, int[]? stride=None, int[] padding=[0], int[] dilation=[1], bool ceil_mode=False) -> Tensor
    kernel: apply_layer
    doc: takes the maximum of each window of an image.
    tags: [sized, repeatable]
  - func: max_pool2d_with_indices(Tensor input, int[] kernel_size, int[]? stride=None, int[] padding=[0], int[] dilation=[1], bool ceil_mode=False) -> (Tensor output, Tensor indices)
    kernel: apply_with_indices
    doc: is max_pool2d, and also returns where each maximum was.
    tags: [sized, repeatable]
  - func: max_unpool2d(Tensor input, Tensor indices, int[] kernel_size, int[]? stride=None, int[] padding=[0], int[]? output_size=None) -> Tensor
    kernel: apply_layer
    doc: puts the maxima of an image back in their places, among zeros.
    tags: [sized, repeatable]
  - func: lp_pool2d(Tensor input, float norm_type, int[] kernel_size, int[]? stride=None, bool ceil_mode=False) -> Tensor
    kernel: apply_layer
    doc: takes the norm of each window of an image.
    tags: [sized, repeatable]
  - func: adaptive_max_pool2d(Tensor input, int[] output_size) -> Tensor
    kernel: apply_layer
    doc: shrinks an image to a size by taking maxima.
    tags: [sized, repeatable]
  - func: adaptive_max_pool2d_with_indices(Tensor input, int[] output_size) -> (Tensor output, Tensor indices)
    kernel: apply_with_indices
    doc: is adaptive_max_pool2d, and also returns where each maximum was.
    tags: [sized, repeatable]
  - func: adaptive_avg_pool2d(Tensor input, int[] output_size) -> Tensor
    kernel: apply_layer
    doc: shrinks an image to a size by taking means.
    tags: [sized, repeatable]
  - func: fractional_max_pool2d(Tensor input, int[] kernel_size, int[]? output_size=None, float[]? output_ratio=None, Tensor? _random_samples=None) -> Tensor
    kernel: apply_layer
    doc: takes the maxima of randomly placed windows of an image.
    tags: [sized, repeatable]
  - func: fractional_max_pool2d_with_indices(Tensor input, int[] kernel_size, int[]? output_size=None, float[]? output_ratio=None, Tensor? _random_samples=None) -> (Tensor output, Tensor indices)
    kernel: apply_with_indices
    doc: is fractional_max_pool2d, and also returns where each maximum was.
    tags: [sized, repeatable]
  - func: max_pool3d(Tensor input, int[] kernel_size, int[]? stride=None, int[] padding=[0], int[] dilation=[1], bool ceil_mode=False) -> Tensor
    kernel: apply_layer
    doc: takes the maximum of each window of a volume.
    tags: [sized, repeatable]
  - func: max_pool3d_with_indices(Tensor input, int[] kernel_size, int[]? stride=None, int[] padding=[0], int[] dilation=[1], bool ceil_mode=False) -> (Tensor output, Tensor indices)
    kernel: apply_with_indices
    doc: is max_pool3d, and also returns where each maximum was.
    tags: [sized, repeatable]
  - func: max_unpool3d(Tensor input, Tensor indices, int[] kernel_size, int[]? stride=None, int[] padding=[0], int[]? output_size=None) -> Tensor
    kernel: apply_layer
    doc: puts the maxima of a volume back in their places, among zeros.
    tags: [sized, repeatable]
  - func: lp_pool3d(Tensor input, float norm_type, int[] kernel_size, int[]? stride=None, bool ceil_mode=False) -> Tensor
    kernel: apply_layer
    doc: takes the norm of each window of a volume.
    tags: [sized, repeatable]
  - func: adaptive_max_pool3d(Tensor input, int[] output_size) -> Tensor
    kernel: apply_layer
    doc: shrinks a volume to a size by taking maxima.
    tags: [sized, repeatable]
  - func: adaptive_max_pool3d_with_indices(Tensor input, int[] output_size) -> (Tensor output, Tensor indices)
    kernel: apply_with_indices
    doc: is adaptive_max_pool3d, and also returns where each maximum was.
    tags: [sized, repeatable]
  - func: adaptive_avg_pool3d(Tensor input, int[] output_size) -> Tensor
    kernel: apply_layer
    doc: shrinks a volume to a size by taking means.
    tags: [sized, repeatable]
  - func: fractional_max_pool3d(Tensor input, int[] kernel_size, int[]? output_size=None, float[]? output_ratio=None, Tensor? _random_samples=None) -> Tensor
    kernel: apply_layer
    doc: takes the maxima of randomly placed windows of a volume.
    tags: [sized, repeatable]
  - func: fractional_max_pool3d_with_indices(Tensor input, int[] kernel_size, int[]? output_size=None, float[]? output_ratio=None, Tensor? _random_samples=None) -> (Tensor output, Tensor indices)
    kernel: apply_with_indices
    doc: is fractional_max_pool3d, and also returns where each maximum was.
    tags: [sized, repeatable]
