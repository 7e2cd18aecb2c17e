// usage: vision LIBRARY INPUTS RESULTS
#include <atenbind.h>

#include <stdio.h>
#include <stdlib.h>

static void check(atb_error *error) {
  if (error) {
    fprintf(stderr, "%s: %s\n", error->function, error->message);
    exit(1);
  }
}

int main(int argc, char **argv) {
  if (argc != 4)
    return 2;
  atb_value inputs;
  atb_tensor kept, pooled;
  check(atb_load_library(argv[1]));
  check(atb_load_checkpoint(&inputs, argv[2], NULL));
  const atb_value *given = inputs.data;
  check(atb_torchvision_nms(&kept, given[0].handle, given[1].handle, 0.3));
  check(atb_torchvision_roi_align(&pooled, given[2].handle, given[3].handle, 0.5, 4, 5, 2, true));
  atb_value results[] = {atb_handle_value(kept), atb_handle_value(pooled)};
  check(atb_save_checkpoint(argv[3], atb_data_value(ATB_LIST, results, 2)));
  atb_value_free(&inputs);
}
