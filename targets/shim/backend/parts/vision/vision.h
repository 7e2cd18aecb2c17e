// The functions of the namespace vision, as libtorch-decls/runtime/vision.yaml declares them.
#pragma once

#include "../datasets/datasets.h"
#include "../nn/nn.h"

namespace atb::vision {

// As vision.yaml's defaults have it: about half a gibibyte of RGB.
constexpr int64_t kUsualMostPixels = 180000000;

// images.cpp
at::Tensor read_image(const std::string &path, const std::string &mode, bool apply_exif_orientation,
                      int64_t max_pixels);
at::Tensor decode_image(Bytes data, const std::string &mode, bool apply_exif_orientation,
                        int64_t max_pixels);
void write_image(const std::string &path, const at::Tensor &image, int64_t quality);
at::Tensor encode_jpeg(const at::Tensor &image, int64_t quality);
at::Tensor encode_png(const at::Tensor &image, int64_t compression_level);

// folders.cpp
datasets::Dataset image_folder(const std::string &root, const Optional<nn::Module> &transform);

// transforms.cpp: every class, chosen by the name of the call.
nn::Module construct_transform(Call &call);

} // namespace atb::vision
