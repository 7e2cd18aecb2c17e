// A quantized linear layer, through its packed parameters. usage: registered IN OUT
#include <atenbind/everyday.h>

#include <stdio.h>
#include <stdlib.h>

static atb_tensor named(atb_value dict, const char *name) {
  const atb_value *items = dict.data;
  for (int64_t i = 0; i < dict.count; i += 2)
    if (strcmp(items[i].data, name) == 0)
      return items[i + 1].handle;
  return 0;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  atb_value inputs;
  atb_script_object packed;
  atb_tensor y, weight, bias;
  ATB_CHECK(atb_load_tensors(&inputs, argv[1], NULL));
  ATB_CHECK(
      atb_quantized_linear_prepack(&packed, named(inputs, "weight"),
                                   &(atb_quantized_linear_prepack_options){named(inputs, "bias")}));
  ATB_CHECK(atb_quantized_linear(&y, named(inputs, "x"), packed, 0.05, 64));
  ATB_CHECK(atb_quantized_linear_unpack(&weight, &bias, packed));
  atb_value results[] = {atb_string_value("y"),      atb_handle_value(y),
                         atb_string_value("weight"), atb_handle_value(weight),
                         atb_string_value("bias"),   atb_handle_value(bias)};
  ATB_CHECK(atb_save_checkpoint(argv[2], atb_data_value(ATB_DICT, results, 6)));
  atb_value_free(&inputs);
}
