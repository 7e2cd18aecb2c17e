// What the module libatenbind_images exports. It is C, since both libraries fail by longjmp.
#ifndef ATENBIND_CODECS_H
#define ATENBIND_CODECS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef _WIN32
#define ATB_CODEC_API __declspec(dllexport)
#else
#define ATB_CODEC_API __attribute__((visibility("default")))
#endif

typedef struct atb_picture {
  size_t width, height;
  size_t channels; // grey, grey and alpha, RGB, RGBA or, if `is_inked`, CMYK with 255 for no ink
  size_t sample_bytes; // 1, or 2 with the high byte first
  bool is_inked;
  unsigned char *pixels; // row by row, with a pixel's channels together

  // A decoder calls these: the first when it knows the size, to have `pixels` set. An encoder calls
  // the last with each piece of the file. They return false to end the work.
  bool (*make_room)(struct atb_picture *picture);
  bool (*take_exif)(struct atb_picture *picture, const unsigned char *tiff, size_t size);
  bool (*take_output)(struct atb_picture *picture, const unsigned char *bytes, size_t size);

  char problem[256];
} atb_picture;

// Each returns false if it fails. `level` is a JPEG's quality, or how hard a PNG is compressed.
typedef bool atb_decoder(atb_picture *picture, const unsigned char *data, size_t size);
typedef bool atb_encoder(atb_picture *picture, int level);

#ifndef __cplusplus
ATB_CODEC_API atb_decoder atb_decode_jpeg, atb_decode_png;
ATB_CODEC_API atb_encoder atb_encode_jpeg, atb_encode_png;
#endif

#ifdef __cplusplus
}
#endif

#endif
