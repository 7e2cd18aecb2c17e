// Between image files and tensors of channels, height and width.
#include "../../functions/files.h"
#include "../../functions/helpers.h"
#include "../../functions/stored_tensors.h"
#include "../nn/settings.h"
#include "codecs/codecs.h"
#include "vision.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/full_like.h>
#include <ATen/ops/stack.h>

namespace atb::vision {
namespace {

using at::Tensor;

template <class Codec> Codec *codec_called(const char *name) {
  std::string cause;
  if (system::Function found = system::function_beside_backend("atenbind_images", name, cause))
    return reinterpret_cast<Codec *>(found);
  fail(ATB_KIND_NOT_IMPLEMENTED,
       "images need libjpeg-turbo and libpng, both here and where the shim was built (" + cause +
           ")");
}

// From 1 to 8. A block that is damaged says nothing, since the pixels are whole without it.
int orientation_in(const unsigned char *tiff, size_t size) {
  constexpr uint64_t kOrientationTag = 0x112, kEntryBytes = 12;
  auto number = [&](uint64_t at, uint64_t bytes) {
    uint64_t value = 0;
    for (uint64_t i = 0; i < bytes && at + bytes <= size; i++)
      value = value << 8 | tiff[at + (tiff[0] == 'I' ? bytes - 1 - i : i)];
    return value;
  };
  uint64_t table = number(4, 4);
  for (uint64_t i = 0; i < number(table, 2); i++)
    if (uint64_t entry = table + 2 + i * kEntryBytes; number(entry, 2) == kOrientationTag)
      if (uint64_t value = number(entry + 8, 2); value >= 1 && value <= 8)
        return static_cast<int>(value);
  return 1;
}

// No exception may pass through a codec, so one waits here until that has returned.
struct Coding : atb_picture {
  Coding() : atb_picture() {
    make_room = [](atb_picture *self) {
      return attempt(self, [](Coding &own) { own.allocate(); });
    };
    take_exif = [](atb_picture *self, const unsigned char *tiff, size_t size) {
      return attempt(self, [&](Coding &own) { own.orientation = orientation_in(tiff, size); });
    };
    take_output = [](atb_picture *self, const unsigned char *bytes, size_t size) {
      return attempt(self, [&](Coding &own) { own.output.append(bytes, bytes + size); });
    };
  }

  template <class Step> static bool attempt(atb_picture *self, Step step) noexcept {
    auto &own = *static_cast<Coding *>(self);
    try {
      step(own);
    } catch (...) {
      own.error = std::current_exception();
    }
    return !own.error;
  }

  void allocate() {
    auto rows = static_cast<int64_t>(height), columns = static_cast<int64_t>(width);
    if (rows * columns > max_pixels)
      refuse_content("it claims ", columns, " by ", rows, " pixels, and max_pixels is ",
                     max_pixels);
    if (channels > 4)
      refuse_content("it has ", channels, " channels of an unknown kind");
    samples = runtime::unfilled_tensor(
        {rows, columns, static_cast<int64_t>(channels * sample_bytes)}, at::kByte);
    pixels = samples.data_ptr<uint8_t>();
  }

  void require(bool has_worked) const {
    if (error)
      std::rethrow_exception(error);
    if (!has_worked)
      refuse_content(*problem ? problem : "the codec could not start");
  }

  int64_t max_pixels = 0;
  int orientation = 1;
  Tensor samples;
  std::string output;
  std::exception_ptr error;
};

[[noreturn]] void refuse_other_format(std::string_view head) {
  constexpr std::tuple<size_t, std::string_view, const char *> kMarks[] = {
      {0, "GIF8", "a GIF"},
      {8, "WEBP", "a WebP"},
      {0, "BM", "a BMP"},
      {0, "II*", "a TIFF"},
      {0, "MM", "a TIFF"},
      {4, "ftypavif", "an AVIF"},
      {4, "ftyp", "a HEIF"},
      {0, "<", "a web page or SVG"},
      {0, "version https://git-lfs", "a Git LFS pointer"}};
  for (auto [at, mark, name] : kMarks)
    if (head.size() >= at && head.substr(at, mark.size()) == mark)
      refuse_content("it is ", name, " file, and only JPEG and PNG are read");
  refuse_content(head.empty() ? "it is empty" : "it is neither JPEG nor PNG");
}

// These two take and give height, width and channels.
Tensor turned_upright(const Tensor &image, int orientation) {
  Tensor swapped = orientation > 4 ? image.transpose(0, 1) : image;
  int flips = (orientation - 1) % 4;
  return !flips ? swapped : flips == 2 ? swapped.flip({0, 1}) : swapped.flip(flips == 1 ? 1 : 0);
}

Tensor in_channels(const Tensor &image, int64_t channels) {
  int64_t own = image.size(2);
  if (own == channels)
    return image;
  Tensor colour = image.narrow(2, 0, own < 3 ? 1 : 3);
  if (own >= 3 && channels < 3) { // ITU-R 601's weights, in 65536ths
    Tensor wide = colour.to(at::kInt);
    Tensor luma =
        wide.select(2, 0).mul(19595).add_(wide.select(2, 1), 38470).add_(wide.select(2, 2), 7471);
    colour = luma.add_(32768).div_(65536, "trunc").to(at::kByte).unsqueeze(2);
  }
  colour = colour.expand({-1, -1, channels < 3 ? 1 : 3});
  if (channels % 2)
    return colour;
  Tensor last = image.narrow(2, own - 1, 1);
  return at::cat({colour, own % 2 ? at::full_like(last, 255) : last}, 2);
}

Tensor decode(std::string_view data, int64_t channels, bool upright, int64_t max_pixels) {
  bool is_png = data.substr(0, 4) == "\x89PNG";
  if (!is_png && data.substr(0, 2) != "\xff\xd8")
    refuse_other_format(data);
  static auto *const png = codec_called<atb_decoder>("atb_decode_png");
  static auto *const jpeg = codec_called<atb_decoder>("atb_decode_jpeg");
  Coding coding;
  coding.max_pixels = max_pixels;
  coding.require((is_png ? png : jpeg)(
      &coding, reinterpret_cast<const unsigned char *>(data.data()), data.size()));
  Tensor image = coding.samples;
  if (coding.is_inked) {
    Tensor paper = image.narrow(2, 0, 3).to(at::kInt).mul_(image.narrow(2, 3, 1));
    image = paper.add_(127).div_(255, "trunc").to(at::kByte);
  } else if (coding.sample_bytes == 2) {
    Tensor high = image.slice(2, 0, {}, 2), low = image.slice(2, 1, {}, 2);
    image = channels ? high
                     : high.to(at::kInt).mul_(256).add_(low).to(
                           runtime::dtype_named("uint16").value_or(at::kInt));
  }
  image = turned_upright(channels ? in_channels(image, channels) : image,
                         upright ? coding.orientation : 1);
  return image.contiguous().permute({2, 0, 1});
}

Tensor decode_source(const Source &source, const std::string &mode, bool upright,
                     int64_t max_pixels) {
  int64_t channels = nn::Settings()
                         .set_text("mode", mode)
                         .choice("mode", {"unchanged", "gray", "gray_alpha", "rgb", "rgb_alpha"});
  try {
    return decode(source.text(0, source.size()), channels, upright, max_pixels);
  } catch (const std::invalid_argument &problem) {
    fail(ATB_KIND_RUNTIME, source.name() + ": " + problem.what());
  }
}

std::string encode(const Tensor &given, bool as_png, int64_t level) {
  if (level < !as_png || level > (as_png ? 9 : 100))
    nn::reject({as_png ? "compression_level is from 0 to 9" : "quality is from 1 to 100", ", not ",
                level});
  runtime::require_data(given);
  bool is_deep = as_png && given.scalar_type() == runtime::dtype_named("uint16");
  if (given.scalar_type() != at::kByte && !is_deep)
    fail(ATB_KIND_TYPE, "an image is written from uint8, or as PNG from uint16, not from " +
                            runtime::dtype_name(given.scalar_type()) +
                            ". ToDtype with scale converts it");
  int64_t channels = given.dim() == 3 ? given.size(0) : 0;
  if (!given.numel() || channels < 1 || channels > 4 || (!as_png && channels % 2 == 0))
    nn::reject({"an image has the shape [channels, height, width], with ",
                as_png ? "1 to 4" : "1 or 3", " channels, not ", given.sizes()});
  Tensor image = given.cpu().permute({1, 2, 0});
  if (is_deep) {
    image = image.to(at::kInt);
    image = at::stack({image.div(256, "trunc"), image.remainder(256)}, 3).to(at::kByte);
  }
  Coding coding;
  coding.samples = image.contiguous();
  coding.pixels = coding.samples.data_ptr<uint8_t>();
  coding.height = given.size(1);
  coding.width = given.size(2);
  coding.channels = channels;
  coding.sample_bytes = is_deep ? 2 : 1;
  coding.require(codec_called<atb_encoder>(as_png ? "atb_encode_png" : "atb_encode_jpeg")(
      &coding, static_cast<int>(level)));
  return std::move(coding.output);
}

} // namespace

Tensor read_image(const std::string &path, const std::string &mode, bool apply_exif_orientation,
                  int64_t max_pixels) {
  return decode_source(open_source(path), mode, apply_exif_orientation, max_pixels);
}

Tensor decode_image(Bytes data, const std::string &mode, bool apply_exif_orientation,
                    int64_t max_pixels) {
  return decode_source(Source(data.data, data.size), mode, apply_exif_orientation, max_pixels);
}

void write_image(const std::string &path, const Tensor &image, int64_t quality) {
  std::string ending = ending_of(path);
  if (ending != ".png" && ending != ".jpg" && ending != ".jpeg")
    nn::reject({path, ": the name must end in .png, .jpg or .jpeg, which chooses the format"});
  std::string bytes = ending == ".png" ? encode(image, true, 6) : encode(image, false, quality);
  replace_file(path, [&](FILE *file) {
    return fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  });
}

Tensor encode_jpeg(const Tensor &image, int64_t quality) {
  return runtime::byte_tensor(encode(image, false, quality));
}

Tensor encode_png(const Tensor &image, int64_t compression_level) {
  return runtime::byte_tensor(encode(image, true, compression_level));
}

} // namespace atb::vision
