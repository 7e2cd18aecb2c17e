// usage: extension LIBRARY. An error leaves a zero handle, and the output then shows it.
#include <atenbind.h>

#include <stdio.h>

static void print(atb_tensor tensor) {
  const char *text;
  atb_error *error = atb_to_text(&text, tensor, NULL);
  puts(error ? error->message : text);
}

int main(int argc, char **argv) {
  float data[] = {1, 2};
  atb_tensor x, twice, thrice;
  atb_from_host(&x, (atb_bytes){data, sizeof data}, ATB_DTYPE_FLOAT32, ATB_INT_LIST(2));
  atb_error *error = atb_myops_scale(&twice, x, NULL);
  if (error && error->kind == ATB_KIND_NOT_IMPLEMENTED)
    puts("not loaded yet");
  atb_load_library(argv[argc - 1]);
  atb_myops_scale(&twice, x, NULL);
  atb_myops_scale(&thrice, x, &(atb_myops_scale_options){.k = ATB_SOME(3.0)});
  atb_add(&thrice, thrice, twice, NULL);
  print(twice);
  print(thrice);
  return 0;
}
