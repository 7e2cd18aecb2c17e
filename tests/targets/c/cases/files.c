#include "cases.h"

#include <glob.h>

static void free_strings(atb_string_list strings) {
  for (int64_t i = 0; i < strings.count; i++)
    atb_memory_free(strings.items[i]);
  atb_memory_free(strings.items);
}

static void safetensors(void) {
  atb_string_list names, keys, texts;
  atb_tensor_list tensors;
  OK(atb_read_safetensors(&names, &tensors, fixture("good.safetensors")));
  OK(atb_read_safetensors_metadata(&keys, &texts, fixture("good.safetensors")));
  OK(atb_write_safetensors(scratch("written.safetensors"), names, tensors, keys, texts));
  FAILS(atb_write_safetensors(scratch("none/x"), names, tensors, keys, texts), RUNTIME, "none/x");
  free_strings(names);
  free_strings(keys);
  free_strings(texts);
  atb_memory_free(tensors.items);

  glob_t bad;
  REQUIRE(glob(fixture("bad/*"), 0, NULL, &bad) == 0 && bad.gl_pathc > 10);
  for (size_t i = 0; i < bad.gl_pathc; i++)
    FAILS(atb_read_safetensors(NULL, NULL, bad.gl_pathv[i]), RUNTIME, bad.gl_pathv[i]);
  globfree(&bad);
}

static void models(void) {
  atb_script_module module;
  atb_value result;
  atb_value pair[] = {atb_handle_value(FLOATS(1, 2)), atb_int_value(10)};
  atb_value extras[] = {atb_string_value("add"), atb_data_value(ATB_LIST, pair, 1)};
  OK(atb_load_script_module(&module, fixture("nested.pt"), NULL));
  OK(atb_script_module_run(
      &result, module,
      VALUES(atb_data_value(ATB_TUPLE, pair, 2), atb_data_value(ATB_DICT, extras, 2)), NULL));
  REQUIRE(result.tag == ATB_TUPLE && result.count == 3);
  if (result.tag == ATB_TUPLE)
    PRINTS(((const atb_value *)result.data)->handle, "tensor([13., 16.], requires_grad=true)");
  atb_value_free(&result);
  FAILS(atb_load_script_module(&module, fixture("truncated.pt"), NULL), RUNTIME, "truncated.pt");

  atb_exported_model model;
  OK(atb_load_exported_model(&model, fixture("model.pt2"), NULL));
  OK(atb_exported_model_run(NULL, model, ATB_TENSOR_LIST(ONES(1, 8))));
  FAILS(atb_exported_model_run(NULL, model, ATB_TENSOR_LIST(ONES(1, 3))), RUNTIME, "");
  FAILS(atb_load_exported_model(&model, fixture("truncated.pt2"), NULL), RUNTIME, "truncated.pt2");
}

void files(void) {
  safetensors();
  models();
}
