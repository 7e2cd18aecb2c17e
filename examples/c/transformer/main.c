// Trains a small transformer to tell the largest digit so far, and exports it for Python and ONNX.
//
//   transformer model.pt2
#include <atenbind/everyday.h>

enum { DIGITS = 10, LONGEST = 16, WIDTH = 32 };

typedef struct {
  atb_module all, embed, place, block, head;
} Model;

static Model new_model(void) {
  atb_nn_transformer_encoder_layer_options options = {.dim_feedforward = ATB_SOME(64),
                                                      .batch_first = ATB_SOME(true)};
  Model m = {.all = ATB_NEW(atb_nn_new_module, NULL)};
  m.embed =
      ATB_NEW(atb_nn_module_add, m.all, "embed", ATB_NEW(atb_nn_embedding, DIGITS, WIDTH, NULL));
  m.place =
      ATB_NEW(atb_nn_module_add, m.all, "place", ATB_NEW(atb_nn_embedding, LONGEST, WIDTH, NULL));
  m.block = ATB_NEW(atb_nn_module_add, m.all, "block",
                    ATB_NEW(atb_nn_transformer_encoder_layer, WIDTH, 4, &options));
  m.head = ATB_NEW(atb_nn_module_add, m.all, "head", ATB_NEW(atb_nn_linear, WIDTH, DIGITS, NULL));
  return m;
}

// Maps [batch, length] digits to [batch, length, digits] scores.
static atb_tensor forward(const Model *m, atb_tensor rows) {
  int64_t length = ATB_GET(int64_t, atb_size, rows, 1);
  atb_tensor places =
      ATB_NEW(atb_nn_module_forward, m->place, ATB_NEW(atb_arange, atb_int_value(length), NULL));
  atb_tensor x = ATB_NEW(atb_add, ATB_NEW(atb_nn_module_forward, m->embed, rows), places, NULL);
  atb_nn_module_forward_encoder_options options = {.mask =
                                                       ATB_NEW(atb_nn_causal_mask, length, NULL)};
  return ATB_NEW(atb_nn_module_forward, m->head,
                 ATB_NEW(atb_nn_module_forward_encoder, m->block, x, &options));
}

static atb_error *forward_for_export(void *model, atb_tensor_list inputs) {
  return atb_tensor_function_reply(ATB_TENSOR_LIST(forward(model, inputs.items[0])));
}

static atb_tensor random_rows(int64_t batch, int64_t length) {
  return ATB_NEW(atb_randint, DIGITS, ATB_INT_LIST(batch, length), NULL);
}

static void train(const Model *m) {
  atb_tensor_list parameters = ATB_GET(atb_tensor_list, atb_nn_module_parameters, m->all, NULL);
  atb_optimizer adam =
      ATB_NEW(atb_optim_adam, parameters, &(atb_optim_adam_options){.lr = ATB_SOME(0.01)});
  atb_memory_free(parameters.items);
  for (int step = 0; step < 150; step++) {
    atb_scope scope = atb_scope_begin();
    atb_tensor rows = random_rows(32, LONGEST), largest = ATB_NEW(atb_cummax, NULL, rows, 1);
    atb_tensor scores = ATB_NEW(atb_transpose, forward(m, rows), 1, 2);
    ATB_CHECK(atb_optim_optimizer_zero_grad(adam, NULL));
    ATB_CHECK(atb_backward(ATB_NEW(atb_cross_entropy_loss, scores, largest, NULL), NULL));
    ATB_CHECK(atb_optim_optimizer_step(adam));
    atb_scope_end(scope);
  }
  ATB_CHECK(atb_nn_module_eval(m->all));
}

int main(int argc, char **argv) {
  if (argc != 2)
    return fputs("usage: transformer MODEL.pt2\n", stderr), 2;
  atb_scope scope = atb_scope_begin();
  ATB_CHECK(atb_manual_seed(0));
  Model model = new_model();
  train(&model);

  // The batch size and the length differ between the examples, so both are dynamic.
  atb_tensor first = random_rows(2, 5), second = random_rows(3, 8);
  atb_value examples[] = {atb_data_value(ATB_HANDLES, &first, 1),
                          atb_data_value(ATB_HANDLES, &second, 1)};
  atb_tensor_function function = {forward_for_export, &model, NULL};
  atb_exported_model exported =
      ATB_NEW(atb_export_model, function, atb_data_value(ATB_LIST, examples, 2));
  ATB_CHECK(atb_exported_model_save(exported, argv[1]));

  float scores[4 * DIGITS];
  ATB_READ(float, &scores, forward(&model, ATB_TENSOR(int64_t, (1, 4), 3, 1, 4, 1)));
  for (int i = 0; i < 4 * DIGITS; i++)
    printf("%.9g ", scores[i]);
  puts("");
  atb_scope_end(scope);
  return 0;
}
