// usage: vision LIBRARY INPUTS RESULTS
#include <atenbind/everyday.h>

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc != 4)
    return 2;
  atb_value inputs;
  atb_tensor kept, pooled;
  ATB_CHECK(atb_load_library(argv[1]));
  ATB_CHECK(atb_load_checkpoint(&inputs, argv[2], NULL));
  const atb_value *given = inputs.data;
  ATB_CHECK(atb_torchvision_nms(&kept, given[0].handle, given[1].handle, 0.3));
  ATB_CHECK(
      atb_torchvision_roi_align(&pooled, given[2].handle, given[3].handle, 0.5, 4, 5, 2, true));
  atb_value results[] = {atb_handle_value(kept), atb_handle_value(pooled)};
  ATB_CHECK(atb_save_checkpoint(argv[3], atb_data_value(ATB_LIST, results, 2)));
  atb_value_free(&inputs);
}
