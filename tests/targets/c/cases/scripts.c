// Models behave as they do in Python.
#include "cases.h"

#include <stdio.h>

#define TENSOR atb_handle_value
#define RUN(result, module, name, ...)                                                             \
  atb_script_module_run(result, module, VALUES(__VA_ARGS__),                                       \
                        &(atb_script_module_run_options){.method = ATB_SOME(name)})

static atb_script_module load(const char *name) {
  atb_script_module module;
  OK(atb_load_script_module(&module, fixture(name), NULL));
  return module;
}

static void modules(void) {
  atb_value result;
  OK(RUN(&result, load("hooks.pt"), "forward", TENSOR(ONES(1))));
  PRINTS(result.handle, "tensor([112.])");
  atb_tensor_list weights;
  OK(atb_script_module_parameters(NULL, &weights, load("tied.pt")));
  REQUIRE(weights.count == 1);
  atb_memory_free(weights.items);
  OK(atb_script_module_set_training(load("frozen.pt"), false));

  bool enabled;
  atb_script_module methods = load("methods.pt");
  OK(RUN(NULL, methods, "grad_off", TENSOR(ONES(1))));
  FAILS(RUN(NULL, methods, "grad_off_and_fail", TENSOR(ONES(1))), RUNTIME, "99");
  OK(atb_is_grad_enabled(&enabled));
  REQUIRE(enabled);
  FAILS(RUN(NULL, methods, "forward", TENSOR(ONES(1)), atb_none_value(), atb_string_value("two")),
        TYPE, "argument 'k'");
  FAILS(atb_call_operator(NULL, "softmax.int", VALUES(TENSOR(ONES(1)), atb_float_value(0)), NULL),
        TYPE, "argument 'dim'");
  FAILS(RUN(NULL, methods, "allocate", atb_int_value(INT64_C(1) << 45)), OUT_OF_MEMORY, "allocate");
  atb_script_module_run_options run_out = {.method = ATB_SOME("run_out")};
  FAILS(atb_script_module_run(NULL, methods, (atb_any_list){0}, &run_out), OUT_OF_MEMORY, "CUDA");
}

static void kinds_of_value(void) {
  atb_value pair, result;
  atb_script_module methods = load("methods.pt");
  OK(RUN(&pair, methods, "boxes", TENSOR(FLOATS(1, 2))));
  atb_value boxes = pair.count == 2 ? ((const atb_value *)pair.data)[1] : atb_none_value();
  atb_value_free(&pair);
  REQUIRE(boxes.tag == ATB_OBJECT && boxes.count == ATB_OBJECT_SCRIPT);
  OK(atb_script_object_attribute(&result, boxes.handle, "count"));
  REQUIRE(result.integer == 2);
  OK(atb_script_object_run(&result, boxes.handle, "scaled", (atb_any_list){0}));
  PRINTS(result.handle, "tensor([3., 6.])");
  OK(RUN(&result, methods, "unbox", boxes));
  PRINTS(result.handle, "tensor([1., 2.])");
  FAILS(RUN(NULL, load("methods.pt"), "unbox", boxes), TYPE, "another loaded module");
  FAILS(atb_script_object_attribute(NULL, boxes.handle, "edges"), VALUE, "Boxes has no attribute");

  atb_value colour;
  OK(RUN(&colour, methods, "other", atb_string_value("RED")));
  OK(atb_script_object_attribute(&result, colour.handle, "value"));
  REQUIRE(result.integer == 5);
  OK(RUN(NULL, methods, "other", colour));
  FAILS(RUN(NULL, methods, "other", atb_int_value(2)), VALUE, "no member of");
  OK(RUN(&result, methods, "later", TENSOR(ONES(1))));
  PRINTS(result.handle, "tensor([-1.])");
  OK(RUN(&result, methods, "generator", atb_int_value(7)));
  REQUIRE(result.tag == ATB_OBJECT && result.count == ATB_OBJECT_GENERATOR);
  OK(RUN(&result, methods, "length", atb_data_value(ATB_LIST, NULL, 0)));
  REQUIRE(result.tag == ATB_INT && result.integer == 0);

  atb_any_list made;
  OK(atb_call_operator(&made, "probes::new_counter", (atb_any_list){0}, NULL));
  OK(atb_script_object_run(&result, made.count ? made.items[0].handle : 0, "add",
                           VALUES(atb_int_value(4))));
  REQUIRE(result.integer == 4);
  atb_memory_free(made.items);

  // A frame needs no flag to get an object.
  atb_value input = TENSOR(ONES(1));
  atb_value arguments[] = {TENSOR(methods), atb_data_value(ATB_LIST, &input, 1),
                           atb_string_value("boxes")};
  const uint64_t script_module_run = 0xce2c6dc546bb88f3;
  OK(atb_call(&(atb_frame){script_module_run, .arguments = arguments, .results = &pair,
                           .flags = ATB_USE_THREAD}));
  REQUIRE(pair.count == 2 && ((const atb_value *)pair.data)[1].tag == ATB_OBJECT);
  atb_value_free(&pair);
}

static atb_tensor only_output(atb_exported_model model, atb_tensor_list inputs) {
  atb_tensor_list outputs;
  OK(atb_exported_model_run(&outputs, model, inputs));
  atb_tensor output = outputs.count == 1 ? outputs.items[0] : 0;
  atb_memory_free(outputs.items);
  return output;
}

static atb_tensor counting(atb_int_list shape, int64_t count) {
  atb_tensor t;
  OK(atb_arange(&t, atb_float_value((double)count), NULL));
  OK(atb_view(&t, t, shape));
  return t;
}

static void exported_models(void) {
  atb_exported_model model;
  atb_tensor t;
  OK(atb_load_exported_model(&model, fixture("batch.pt2"), NULL));
  PRINTS(only_output(model, ATB_TENSOR_LIST(ONES(1, 4))), "tensor([[3., 3., 3., 3.]])");
  OK(atb_t(&t, counting(ATB_INT_LIST(4, 2), 8)));
  PRINTS(only_output(model, ATB_TENSOR_LIST(t)),
         "tensor([[ 0., 6., 12., 18.], [ 3., 9., 15., 21.]])");
  OK(atb_private_efficientzerotensor(&t, ATB_INT_LIST(1, 4), NULL));
  PRINTS(only_output(model, ATB_TENSOR_LIST(t)), "tensor([[0., 0., 0., 0.]])");
  FAILS(atb_exported_model_run(NULL, model, ATB_TENSOR_LIST(ONES(1, 3))), RUNTIME, "takes 4 in");
  FAILS(atb_exported_model_run(NULL, model, ATB_TENSOR_LIST(ONES(4))), RUNTIME, "2 dimensions");
  FAILS(atb_exported_model_run(NULL, model, ATB_TENSOR_LIST(grid())), RUNTIME, "takes float32");

  OK(atb_load_exported_model(&model, fixture("shapes.pt2"), NULL));
  atb_tensor image = counting(ATB_INT_LIST(1, 3, 2, 2), 12), a = counting(ATB_INT_LIST(1, 3, 2), 6),
             total;
  OK(atb_t(&total, ONES(3, 2)));
  PRINTS(only_output(model, ATB_TENSOR_LIST(image, a, ONES(1, 3, 2), total)), "tensor([25.])");
  PRINTS(total, "tensor([[2., 2., 2.], [2., 2., 2.]])");
  FAILS(atb_exported_model_run(NULL, model, ATB_TENSOR_LIST(image, ONES(1, 9, 2), a, total)),
        RUNTIME, "input 2 has the shape [1, 3, 2], and the model takes 9");
  FAILS(atb_exported_model_run(NULL, model,
                               ATB_TENSOR_LIST(image, ONES(1, 10, 2), ONES(1, 10, 2), total)),
        RUNTIME, "at most 9");

  OK(atb_load_exported_model(&model, fixture("outer.pt2"), NULL));
  atb_error *error = atb_exported_model_run(NULL, model, ATB_TENSOR_LIST(ONES(1 << 22)));
  REQUIRE(error && !strstr(error->message, "frame #"));
  REQUIRE(strstr(atb_error_backtrace(error), "frame #"));
  FAILS(error, OUT_OF_MEMORY, "allocate");

  // With no source in the package, the model's own checks are on.
  OK(atb_load_exported_model(&model, fixture("sourceless.pt2"), NULL));
  FAILS(atb_exported_model_run(NULL, model, ATB_TENSOR_LIST(ONES(2, 3))), RUNTIME, "");
  HAS_SHAPE(only_output(model, ATB_TENSOR_LIST(ONES(2, 4))), 2, 4);
  atb_load_exported_model_options other = {.name = ATB_SOME("other")};
  FAILS(atb_load_exported_model(NULL, fixture("batch.pt2"), &other), RUNTIME, "no model named");
}

// The process's map names each compiled model by the place that it was unpacked to.
static void nothing_is_left_unpacked(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  int models = 0;
  for (char line[1024]; maps && fgets(line, sizeof line, maps);)
    if (strstr(line, "/aotinductor/")) {
      models++;
      REQUIRE(strstr(line, "(deleted)"));
    }
  REQUIRE(!maps || (models && fclose(maps) == 0));
}

void scripts(void) {
  modules();
  kinds_of_value();
  exported_models();
  nothing_is_left_unpacked();
}
