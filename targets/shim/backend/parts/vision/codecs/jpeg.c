#include "codecs.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h> // which needs the one above

typedef struct {
  struct jpeg_error_mgr manager;
  jmp_buf way_out;
  atb_picture *picture;
} Errors;

static void give_up(j_common_ptr codec) {
  Errors *errors = (Errors *)codec->err;
  codec->err->format_message(codec, errors->picture->problem);
  longjmp(errors->way_out, 1);
}

// After these warnings, libjpeg would make up the pixels that it lacks.
static void judge_warning(j_common_ptr codec, int level) {
  int code = codec->err->msg_code;
  if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                    code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
    give_up(codec);
}

static struct jpeg_error_mgr *watch_errors(Errors *errors, atb_picture *picture) {
  jpeg_std_error(&errors->manager);
  errors->manager.error_exit = give_up;
  errors->manager.emit_message = judge_warning;
  errors->picture = picture;
  return &errors->manager;
}

static bool read_pixels(j_decompress_ptr codec, atb_picture *picture) {
  static const char exif[] = "Exif\0";
  jpeg_save_markers(codec, JPEG_APP0 + 1, 0xffff);
  jpeg_read_header(codec, TRUE);
  for (jpeg_saved_marker_ptr marker = codec->marker_list; marker; marker = marker->next)
    if (marker->data_length > sizeof exif && !memcmp(marker->data, exif, sizeof exif) &&
        !picture->take_exif(picture, marker->data + sizeof exif, marker->data_length - sizeof exif))
      return false;
  jpeg_calc_output_dimensions(codec);
  picture->width = codec->output_width;
  picture->height = codec->output_height;
  picture->channels = (size_t)codec->output_components;
  picture->sample_bytes = 1;
  picture->is_inked = codec->out_color_space == JCS_CMYK;
  if (!picture->make_room(picture))
    return false;
  jpeg_start_decompress(codec);
  size_t row_size = picture->width * picture->channels;
  while (codec->output_scanline < codec->output_height) {
    JSAMPROW row = picture->pixels + codec->output_scanline * row_size;
    jpeg_read_scanlines(codec, &row, 1);
    // Only Adobe's files, which are nearly all, store ink inverted.
    for (size_t i = 0; picture->is_inked && !codec->saw_Adobe_marker && i < row_size; i++)
      row[i] = (JSAMPLE)~row[i];
  }
  return true;
}

bool atb_decode_jpeg(atb_picture *picture, const unsigned char *data, size_t size) {
  Errors errors;
  struct jpeg_decompress_struct codec = {.err = watch_errors(&errors, picture)};
  volatile bool is_done = false;
  if (!setjmp(errors.way_out)) {
    jpeg_create_decompress(&codec);
    jpeg_mem_src(&codec, data, (unsigned long)size);
    is_done = read_pixels(&codec, picture);
  }
  jpeg_destroy_decompress(&codec);
  return is_done;
}

typedef struct {
  struct jpeg_destination_mgr manager;
  JOCTET buffer[16384];
} Output;

static void begin_buffer(j_compress_ptr codec) {
  Output *output = (Output *)codec->dest;
  output->manager.next_output_byte = output->buffer;
  output->manager.free_in_buffer = sizeof output->buffer;
}

static void end_buffer(j_compress_ptr codec) {
  Output *output = (Output *)codec->dest;
  Errors *errors = (Errors *)codec->err;
  if (!errors->picture->take_output(errors->picture, output->buffer,
                                    sizeof output->buffer - output->manager.free_in_buffer))
    longjmp(errors->way_out, 1);
}

static boolean turn_buffer(j_compress_ptr codec) {
  codec->dest->free_in_buffer = 0;
  end_buffer(codec);
  begin_buffer(codec);
  return TRUE;
}

bool atb_encode_jpeg(atb_picture *picture, int level) {
  Errors errors;
  Output output = {.manager = {.init_destination = begin_buffer,
                               .empty_output_buffer = turn_buffer,
                               .term_destination = end_buffer}};
  struct jpeg_compress_struct codec = {.err = watch_errors(&errors, picture)};
  volatile bool is_done = false;
  if (!setjmp(errors.way_out)) {
    jpeg_create_compress(&codec);
    codec.dest = &output.manager;
    codec.image_width = (JDIMENSION)picture->width;
    codec.image_height = (JDIMENSION)picture->height;
    codec.input_components = (int)picture->channels;
    codec.in_color_space = picture->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, level, TRUE);
    jpeg_start_compress(&codec, TRUE);
    while (codec.next_scanline < codec.image_height) {
      JSAMPROW row = picture->pixels + codec.next_scanline * picture->width * picture->channels;
      jpeg_write_scanlines(&codec, &row, 1);
    }
    jpeg_finish_compress(&codec);
    is_done = true;
  }
  jpeg_destroy_compress(&codec);
  return is_done;
}
