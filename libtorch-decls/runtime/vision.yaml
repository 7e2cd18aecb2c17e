# Images, as torchvision has them: channels, then height, then width. Each transform is a module.
part: vision
namespace: vision
header: parts/vision/vision.h

classes:
  - func: ImageFolder(str root, Module? transform=None) -> Dataset
    doc: makes a dataset of a folder that has a folder of JPEG and PNG files for each class. An item is an RGB image and its label.
    tags: [heavy, fallible]
  - func: Compose(Module[] transforms) -> Module
    kernel: construct_transform
    doc: makes a transform that applies others in order.
  - func: Resize(int[] size, str interpolation="bilinear", int? max_size=None, bool antialias=True) -> Module
    kernel: construct_transform
    doc: makes a transform that resizes to a height and a width, or with one size to that shorter side.
  - func: CenterCrop(int[] size) -> Module
    kernel: construct_transform
    doc: makes a transform that takes the middle of an image, and pads one that is too small.
  - func: RandomCrop(int[] size, int[]? padding=None, bool pad_if_needed=False, float fill=0.0, str padding_mode="constant") -> Module
    kernel: construct_transform
    doc: makes a transform that takes a window at a random place.
  - func: RandomResizedCrop(int[] size, float[] scale=[0.08, 1.0], float[] ratio=[0.75, 1.3333333333333333], str interpolation="bilinear", bool antialias=True) -> Module
    kernel: construct_transform
    doc: makes a transform that takes a window of a random area and shape, and resizes it.
  - func: RandomHorizontalFlip(float p=0.5) -> Module
    kernel: construct_transform
    doc: makes a transform that may swap left and right.
  - func: RandomVerticalFlip(float p=0.5) -> Module
    kernel: construct_transform
    doc: makes a transform that may swap top and bottom.
  - func: ColorJitter(float brightness=0.0, float contrast=0.0, float saturation=0.0, float hue=0.0) -> Module
    kernel: construct_transform
    doc: makes a transform that changes an image's colours by random amounts, in a random order.
  - func: ToDtype(ScalarType dtype, bool scale=False) -> Module
    kernel: construct_transform
    doc: makes a transform that converts an image's dtype.
  - func: Normalize(float[] mean, float[] std) -> Module
    kernel: construct_transform
    doc: makes a transform that subtracts each channel's mean and divides by its standard deviation.

functions:
  - func: read_image(str path, str mode="rgb", bool apply_exif_orientation=True, int max_pixels=180000000) -> Tensor
    doc: reads a JPEG or PNG file as uint8, whatever its name ends in.
    tags: [heavy, fallible]
  - func: decode_image(Bytes data, str mode="rgb", bool apply_exif_orientation=True, int max_pixels=180000000) -> Tensor
    doc: is read_image for a file's contents.
    tags: [heavy, fallible]
  - func: write_image(str path, Tensor image, int quality=75) -> ()
    doc: writes an image as JPEG or PNG, by the path's ending. The old file is replaced only once the new one is whole.
    tags: [heavy, fallible]
  - func: encode_jpeg(Tensor image, int quality=75) -> Tensor
    doc: returns the bytes of a JPEG file of a grey or RGB image.
    tags: [heavy, fallible]
  - func: encode_png(Tensor image, int compression_level=6) -> Tensor
    doc: returns the bytes of a PNG file of an image with 1 to 4 channels.
    tags: [heavy, fallible]
