#include "codecs.h"

#include <png.h>
#include <string.h>

typedef struct {
  const unsigned char *next;
  size_t left;
} Input;

static void stop_png(png_structp codec, const char *problem) {
  atb_picture *picture = png_get_error_ptr(codec);
  snprintf(picture->problem, sizeof picture->problem, "%s", problem);
  png_longjmp(codec, 1);
}

// They are about chunks that hold no pixels, such as a colour profile.
static void ignore_warning(png_structp codec, const char *warning) {
  (void)codec;
  (void)warning;
}

static void read_bytes(png_structp codec, png_bytep into, size_t size) {
  Input *input = png_get_io_ptr(codec);
  if (size > input->left)
    png_error(codec, "Premature end of PNG file");
  memcpy(into, input->next, size);
  input->next += size;
  input->left -= size;
}

static bool read_rows(png_structp codec, png_infop info, atb_picture *picture) {
  png_read_info(codec, info);
  png_set_expand(codec); // palettes, fewer than 8 bits, and a transparent colour
  int passes = png_set_interlace_handling(codec);
  png_read_update_info(codec, info);
  picture->width = png_get_image_width(codec, info);
  picture->height = png_get_image_height(codec, info);
  picture->channels = png_get_channels(codec, info);
  picture->sample_bytes = png_get_bit_depth(codec, info) / 8U;
  if (!picture->make_room(picture))
    return false;
  for (int pass = 0; pass < passes; pass++)
    for (size_t row = 0; row < picture->height; row++)
      png_read_row(codec, picture->pixels + row * png_get_rowbytes(codec, info), NULL);
  png_read_end(codec, info);
  png_uint_32 size = 0;
  png_bytep exif = NULL;
  return !png_get_eXIf_1(codec, info, &size, &exif) || picture->take_exif(picture, exif, size);
}

bool atb_decode_png(atb_picture *picture, const unsigned char *data, size_t size) {
  png_structp codec =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, picture, stop_png, ignore_warning);
  png_infop info = png_create_info_struct(codec);
  Input input = {data, size};
  volatile bool is_done = false;
  if (info) {
    if (!setjmp(png_jmpbuf(codec))) {
      png_set_read_fn(codec, &input, read_bytes);
      is_done = read_rows(codec, info, picture);
    }
  }
  png_destroy_read_struct(&codec, &info, NULL);
  return is_done;
}

static void write_bytes(png_structp codec, png_bytep bytes, size_t size) {
  atb_picture *picture = png_get_io_ptr(codec);
  if (!picture->take_output(picture, bytes, size))
    png_longjmp(codec, 1);
}

static void flush_nothing(png_structp codec) {
  (void)codec;
}

static void write_rows(png_structp codec, png_infop info, const atb_picture *picture) {
  static const int kinds[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                              PNG_COLOR_TYPE_RGB_ALPHA};
  png_set_IHDR(codec, info, (png_uint_32)picture->width, (png_uint_32)picture->height,
               8 * (int)picture->sample_bytes, kinds[picture->channels - 1], PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(codec, info);
  for (size_t row = 0; row < picture->height; row++)
    png_write_row(codec, picture->pixels + row * png_get_rowbytes(codec, info));
  png_write_end(codec, NULL);
}

bool atb_encode_png(atb_picture *picture, int level) {
  png_structp codec =
      png_create_write_struct(PNG_LIBPNG_VER_STRING, picture, stop_png, ignore_warning);
  png_infop info = png_create_info_struct(codec);
  volatile bool is_done = false;
  if (info) {
    if (!setjmp(png_jmpbuf(codec))) {
      png_set_write_fn(codec, picture, write_bytes, flush_nothing);
      png_set_compression_level(codec, level);
      write_rows(codec, info, picture);
      is_done = true;
    }
  }
  png_destroy_write_struct(&codec, &info);
  return is_done;
}
