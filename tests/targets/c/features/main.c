// Times the rounds of tests/benchmarks/features.toml. README.md, beside it, has the arguments.
#include <atenbind/everyday.h>

#include <inttypes.h>
#include <time.h>

static int64_t n, per_scope, count;
static atb_tensor x, y, leaf, hooked, sample;
static atb_bytes host;
static atb_module layers;
static atb_optimizer adam;
static atb_loader loader;
static atb_script_module script;
static atb_exported_model model, frozen;

static atb_tensor only(atb_tensor_list list) {
  atb_tensor tensor = list.items[0];
  atb_memory_free(list.items);
  return tensor;
}

static void drop(atb_value value) {
  atb_value_free(&value);
}

static void backward(atb_tensor output) {
  ATB_CHECK(atb_backward(ATB_NEW(atb_sum, output, NULL), NULL));
}

static atb_tensor run(atb_exported_model which) {
  return only(ATB_GET(atb_tensor_list, atb_exported_model_run, which, ATB_TENSOR_LIST(sample)));
}

static atb_error *negate(void *data, atb_tensor gradient) {
  (void)data;
  return atb_gradient_hook_reply(ATB_NEW(atb_neg, gradient));
}

static atb_error *relu(void *data, atb_tensor_list inputs) {
  (void)data;
  return atb_segment_reply(ATB_TENSOR_LIST(ATB_NEW(atb_relu, inputs.items[0])));
}

static atb_error *forward(void *data, atb_tensor_list inputs) {
  (void)data;
  atb_tensor output = ATB_NEW(atb_nn_module_forward, layers, inputs.items[0]);
  return atb_tensor_function_reply(ATB_TENSOR_LIST(output));
}

static atb_error *score(void *row, atb_tensor_list weights) {
  atb_tensor output =
      ATB_NEW(atb_nn_module_functional_call, layers, weights, *(atb_tensor *)row, NULL);
  return atb_tensor_function_reply(ATB_TENSOR_LIST(ATB_NEW(atb_sum, output, NULL)));
}

static atb_error *gradients_of(void *data, atb_tensor_list inputs) {
  (void)data;
  atb_tensor row = inputs.items[0];
  atb_tensor_list weights = ATB_GET(atb_tensor_list, atb_nn_module_parameters, layers, NULL);
  atb_tensor_function function = {.function = score, .data = &row};
  atb_tensor_list gradients = ATB_GET(atb_tensor_list, atb_autodiff_grad, function, weights);
  atb_error *error = atb_tensor_function_reply(gradients);
  atb_memory_free(weights.items);
  atb_memory_free(gradients.items);
  return error;
}

static atb_error *square_forward(void *data, atb_function_context context, atb_tensor_list inputs) {
  (void)data;
  ATB_CHECK(atb_function_context_save_for_backward(context, inputs));
  return atb_forward_function_reply(ATB_TENSOR_LIST(ATB_NEW(atb_square, inputs.items[0])));
}

static atb_error *square_backward(void *data, atb_function_context context,
                                  atb_tensor_list gradients) {
  (void)data;
  atb_tensor saved = only(ATB_GET(atb_tensor_list, atb_function_context_saved_tensors, context));
  atb_tensor product = ATB_NEW(atb_mul, saved, gradients.items[0]);
  atb_tensor slope = ATB_NEW(atb_mul_scalar, product, atb_int_value(2));
  return atb_backward_function_reply((atb_tensor_or_none_list){&slope, 1});
}

static atb_tensor square(atb_tensor input) {
  return only(ATB_GET(
      atb_tensor_list, atb_apply_function, (atb_forward_function){.function = square_forward},
      (atb_backward_function){.function = square_backward}, ATB_TENSOR_LIST(input)));
}

static atb_tensor randn(bool requires_grad) {
  atb_tensor tensor = ATB_NEW(atb_randn, ATB_INT_LIST(n, n), NULL);
  if (requires_grad)
    ATB_CHECK(atb_set_requires_grad(tensor, NULL));
  return tensor;
}

static void set_up(const char *precision) {
  x = randn(false), y = randn(false), leaf = randn(true), hooked = randn(true);
  ATB_NEW(atb_register_hook, hooked, (atb_gradient_hook){.function = negate});
  host = (atb_bytes){calloc(n * n, sizeof(float)), n * n * (int64_t)sizeof(float)};
  ATB_CHECK(atb_copy_to_host(x, ATB_DTYPE_FLOAT32, host));
  layers = ATB_NEW(atb_nn_sequential,
                   ATB_MODULE_LIST(ATB_NEW(atb_nn_linear, n, n, NULL), ATB_NEW(atb_nn_relu, NULL),
                                   ATB_NEW(atb_nn_linear, n, n, NULL)));
  atb_tensor_list weights = ATB_GET(atb_tensor_list, atb_nn_module_parameters, layers, NULL);
  adam = ATB_NEW(atb_optim_adam, weights, NULL);
  atb_memory_free(weights.items);
  atb_datasets_data_loader_options batches = {.batch_size = ATB_SOME(32),
                                              .shuffle = ATB_SOME(true)};
  loader = ATB_NEW(atb_datasets_data_loader,
                   ATB_NEW(atb_datasets_tensor_dataset, ATB_TENSOR_LIST(x, y)), &batches);
  script = ATB_NEW(atb_load_script_module, "script.pt", NULL);
  model = ATB_NEW(atb_load_exported_model, "model.pt2", NULL);
  atb_exported_model_optimize_options options = {.precision = ATB_SOME(precision)};
  frozen = ATB_NEW(atb_exported_model_optimize, model, precision ? &options : NULL);
  sample = ATB_GET(atb_value, atb_load_checkpoint, "sample.pt", NULL).handle;
  ATB_CHECK(atb_save_checkpoint("result.pt", atb_handle_value(run(frozen))));
}

#define WORK(label, ...)                                                                           \
  if (strcmp(name, label) == 0)                                                                    \
    for (int64_t done = 0; done < count; done += per_scope) {                                      \
      atb_scope scope = atb_scope_begin();                                                         \
      for (int64_t round = done; round < count && round < done + per_scope; round++) {             \
        __VA_ARGS__                                                                                \
      }                                                                                            \
      atb_scope_end(scope);                                                                        \
    }

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

int main(int argc, char **argv) {
  n = strtoll(argv[1], NULL, 10);
  per_scope = strtoll(argv[2], NULL, 10);
  ATB_CHECK(atb_set_num_threads(strtoll(argv[3], NULL, 10)));
  set_up(argc > 4 ? argv[4] : NULL);
  for (char name[64]; fgets(name, sizeof name, stdin); fflush(stdout)) {
    char *space = name + strcspn(name, " ");
    count = strtoll(space, NULL, 10);
    int64_t start = now();
    *space = '\0';
    // WORKS
    printf("%" PRId64 "\n", now() - start);
  }
  return 0;
}
