// The works of tests/benchmarks/model_works.py.
#include "bench.h"

enum { VOCABULARY = 512, WIDTH = 128, HEADS = 4, LAYERS = 4, TOKENS = 64, BLOCKS = 8 };

static atb_tensor forward(atb_module layer, atb_tensor x) {
  ATB_CHECK(atb_nn_module_forward(&x, layer, x));
  return x;
}

static atb_tensor add(atb_tensor x, atb_tensor y) {
  ATB_CHECK(atb_add(&x, x, y, NULL));
  return x;
}

// Takes an array, whose layers were made in order: C leaves that open for a call's arguments.
static atb_module sequential(const atb_module *layers, int count) {
  atb_module all;
  ATB_CHECK(atb_nn_sequential(&all, (atb_module_list){layers, count}));
  ATB_CHECK(atb_nn_module_eval(all));
  return all;
}

static struct {
  atb_module words, places, head;
  struct decoder_block {
    atb_module attention_norm, mlp_norm, qkv, projection, mlp;
  } blocks[LAYERS];
} decoder;

static void make_decoder(void) {
  atb_module layers[3];
  ATB_CHECK(atb_nn_embedding(&decoder.words, VOCABULARY, WIDTH, NULL));
  ATB_CHECK(atb_nn_embedding(&decoder.places, TOKENS, WIDTH, NULL));
  for (struct decoder_block *block = decoder.blocks; block < decoder.blocks + LAYERS; block++) {
    ATB_CHECK(atb_nn_layer_norm(&block->attention_norm, ATB_INT_LIST(WIDTH), NULL));
    ATB_CHECK(atb_nn_layer_norm(&block->mlp_norm, ATB_INT_LIST(WIDTH), NULL));
    ATB_CHECK(atb_nn_linear(&block->qkv, WIDTH, 3 * WIDTH, NULL));
    ATB_CHECK(atb_nn_linear(&block->projection, WIDTH, WIDTH, NULL));
    ATB_CHECK(atb_nn_linear(&layers[0], WIDTH, 4 * WIDTH, NULL));
    ATB_CHECK(atb_nn_gelu(&layers[1], NULL));
    ATB_CHECK(atb_nn_linear(&layers[2], 4 * WIDTH, WIDTH, NULL));
    block->mlp = sequential(layers, 3);
  }
  ATB_CHECK(atb_nn_layer_norm(&layers[0], ATB_INT_LIST(WIDTH), NULL));
  ATB_CHECK(atb_nn_linear(&layers[1], WIDTH, VOCABULARY, NULL));
  decoder.head = sequential(layers, 2);
}

static void replace(atb_tensor *state, atb_tensor next) {
  atb_scope_keep(atb_thread_scope(), next);
  atb_free(*state);
  *state = next;
}

static void extend(atb_tensor *past, atb_tensor next) {
  ATB_CHECK(atb_cat(&next, ATB_TENSOR_LIST(*past, next), &(atb_cat_options){.dim = ATB_SOME(2)}));
  replace(past, next);
}

static atb_tensor decode(const struct decoder_block *block, atb_tensor x, atb_tensor cache[2]) {
  atb_tensor packed = forward(block->qkv, forward(block->attention_norm, x)), mixed;
  atb_tensor_list qkv;
  ATB_CHECK(atb_view(&packed, packed, ATB_INT_LIST(1, 3 * HEADS, 1, -1)));
  ATB_CHECK(atb_chunk(&qkv, packed, 3, &(atb_chunk_options){.dim = ATB_SOME(1)}));
  extend(&cache[0], qkv.items[1]);
  extend(&cache[1], qkv.items[2]);
  ATB_CHECK(atb_scaled_dot_product_attention(&mixed, qkv.items[0], cache[0], cache[1], NULL));
  atb_memory_free(qkv.items);
  ATB_CHECK(atb_reshape(&mixed, mixed, ATB_INT_LIST(1, WIDTH)));
  x = add(x, forward(block->projection, mixed));
  return add(x, forward(block->mlp, forward(block->mlp_norm, x)));
}

static atb_tensor embed(atb_module table, int64_t index) {
  atb_tensor x;
  ATB_CHECK(atb_from_host(&x, (atb_bytes){&index, sizeof index}, ATB_DTYPE_INT64, ATB_INT_LIST(1)));
  return forward(table, x);
}

static atb_tensor generate(void) {
  atb_tensor caches[LAYERS][2], scores = 0;
  atb_scalar token = atb_int_value(0);
  for (int layer = 0; layer < LAYERS; layer++)
    for (int i = 0; i < 2; i++)
      ATB_CHECK(atb_zeros(&caches[layer][i], ATB_INT_LIST(1, HEADS, 0, WIDTH / HEADS), NULL));
  for (int place = 0; place < TOKENS; place++) {
    atb_scope scope = atb_scope_begin();
    atb_tensor x = add(embed(decoder.words, token.integer), embed(decoder.places, place)), best;
    for (int layer = 0; layer < LAYERS; layer++)
      x = decode(&decoder.blocks[layer], x, caches[layer]);
    replace(&scores, forward(decoder.head, x));
    ATB_CHECK(atb_argmax(&best, scores, NULL));
    ATB_CHECK(atb_item(&token, best));
    atb_scope_end(scope);
  }
  return scores;
}

static struct {
  atb_module stem, paths[BLOCKS], shortcuts[BLOCKS], head;
  atb_tensor image;
} resnet;

static atb_module convolution(int64_t inputs, int64_t outputs, int64_t size, int64_t stride) {
  atb_module layers[2];
  atb_nn_conv2d_options options = {.stride = ATB_SOME(ATB_ITEMS(int64_t, stride)),
                                   .padding = atb_int_value(size / 2),
                                   .bias = ATB_SOME(false)};
  ATB_CHECK(atb_nn_conv2d(&layers[0], inputs, outputs, ATB_INT_LIST(size), &options));
  ATB_CHECK(atb_nn_batch_norm2d(&layers[1], outputs, NULL));
  return sequential(layers, 2);
}

static void make_resnet(void) {
  static const int64_t widths[BLOCKS + 1] = {64, 64, 64, 128, 128, 256, 256, 512, 512};
  atb_module layers[3] = {convolution(3, 64, 7, 2)};
  atb_nn_relu_options in_place = {.inplace = ATB_SOME(true)};
  atb_nn_max_pool2d_options pool = {.stride = ATB_SOME(ATB_ITEMS(int64_t, 2)),
                                    .padding = ATB_SOME(ATB_ITEMS(int64_t, 1))};
  ATB_CHECK(atb_nn_relu(&layers[1], &in_place));
  ATB_CHECK(atb_nn_max_pool2d(&layers[2], ATB_INT_LIST(3), &pool));
  resnet.stem = sequential(layers, 3);
  for (int i = 0; i < BLOCKS; i++) {
    int64_t inputs = widths[i], outputs = widths[i + 1], stride = outputs / inputs;
    layers[0] = convolution(inputs, outputs, 3, stride);
    ATB_CHECK(atb_nn_relu(&layers[1], &in_place));
    layers[2] = convolution(outputs, outputs, 3, 1);
    resnet.paths[i] = sequential(layers, 3);
    if (stride == 1)
      ATB_CHECK(atb_nn_identity(&resnet.shortcuts[i]));
    else
      resnet.shortcuts[i] = convolution(inputs, outputs, 1, stride);
  }
  ATB_CHECK(atb_nn_adaptive_avg_pool2d(&layers[0], ATB_INT_LIST(1)));
  ATB_CHECK(atb_nn_flatten(&layers[1], NULL));
  ATB_CHECK(atb_nn_linear(&layers[2], 512, 1000, NULL));
  resnet.head = sequential(layers, 3);
  ATB_CHECK(atb_randn(&resnet.image, ATB_INT_LIST(1, 3, 224, 224), NULL));
}

static atb_tensor classify(void) {
  atb_tensor x = forward(resnet.stem, resnet.image);
  for (int i = 0; i < BLOCKS; i++) {
    atb_tensor y = forward(resnet.paths[i], x);
    ATB_CHECK(atb_add_in_place(y, forward(resnet.shortcuts[i], x), NULL));
    ATB_CHECK(atb_relu_in_place(y));
    x = y;
  }
  return forward(resnet.head, x);
}

static atb_tensor large;

static void make_large(void) {
  ATB_CHECK(atb_randn(&large, ATB_INT_LIST(10000000), NULL));
}

static atb_tensor pointwise(void) {
  atb_tensor y;
  ATB_CHECK(atb_mul_scalar(&y, large, atb_int_value(2)));
  ATB_CHECK(atb_relu(&y, add(y, large)));
  return y;
}

static struct {
  atb_module layers[10], model, criterion;
  int count;
  atb_tensor x, y;
  atb_optimizer adam;
} trained;

#define ADD(class, ...) ATB_CHECK(atb_nn_##class(&trained.layers[trained.count++], __VA_ARGS__))

static void start_training(int64_t batch) {
  atb_tensor_list parameters;
  ATB_CHECK(atb_nn_sequential(&trained.model, (atb_module_list){trained.layers, trained.count}));
  trained.count = 0;
  ATB_CHECK(atb_randint(&trained.y, 10, ATB_INT_LIST(batch), NULL));
  ATB_CHECK(atb_nn_module_parameters(&parameters, trained.model, NULL));
  ATB_CHECK(atb_optim_adamw(&trained.adam, parameters, NULL));
  atb_memory_free(parameters.items);
  ATB_CHECK(atb_nn_cross_entropy_loss(&trained.criterion, NULL));
}

static void make_cnn(void) {
  ATB_CHECK(atb_randn(&trained.x, ATB_INT_LIST(16, 1, 28, 28), NULL));
  for (int64_t in = 1, out = 16; out <= 32; in = out, out *= 2) {
    ADD(conv2d, in, out, ATB_INT_LIST(3), &(atb_nn_conv2d_options){.padding = atb_int_value(1)});
    ADD(batch_norm2d, out, NULL);
    ADD(relu, NULL);
    ADD(max_pool2d, ATB_INT_LIST(2), NULL);
  }
  ADD(flatten, NULL);
  ADD(linear, 1568, 10, NULL);
  start_training(16);
}

static void make_transformer(void) {
  atb_nn_transformer_encoder_layer_options options = {.dim_feedforward = ATB_SOME(128),
                                                      .batch_first = ATB_SOME(true)};
  ATB_CHECK(atb_randint(&trained.x, 100, ATB_INT_LIST(8, 32), NULL));
  ADD(embedding, 100, 64, NULL);
  ADD(transformer_encoder_layer, 64, 4, &options);
  ADD(transformer_encoder_layer, 64, 4, &options);
  ADD(flatten, NULL);
  ADD(linear, 2048, 10, NULL);
  start_training(8);
}

static atb_tensor train(void) {
  atb_tensor loss;
  ATB_CHECK(atb_optim_optimizer_zero_grad(trained.adam, NULL));
  ATB_CHECK(atb_nn_module_forward_loss(&loss, trained.criterion, forward(trained.model, trained.x),
                                       trained.y));
  ATB_CHECK(atb_backward(loss, NULL));
  ATB_CHECK(atb_optim_optimizer_step(trained.adam));
  return loss;
}

static const struct {
  const char *name;
  void (*make)(void);
  atb_tensor (*round)(void);
} MODELS[] = {{"generate", make_decoder, generate},     {"resnet", make_resnet, classify},
              {"pointwise", make_large, pointwise},     {"cnn", make_cnn, train},
              {"transformer", make_transformer, train}, {0}};

bool run_model(const char *name, int64_t count, const char *path) {
  size_t at = 0;
  while (MODELS[at].name && strcmp(MODELS[at].name, name) != 0)
    at++;
  if (!MODELS[at].name)
    return false;
  if (count == 0) {
    ATB_CHECK(atb_manual_seed(0));
    MODELS[at].make();
  }
  atb_set_thread_modes(atb_modes_with_inference(0, MODELS[at].round != train));
  for (int64_t round = 0; round < (count ? count : 2); round++) {
    atb_scope scope = atb_scope_begin();
    atb_value entry[] = {atb_string_value("result"), atb_handle_value(MODELS[at].round())};
    if (count == 0)
      ATB_CHECK(atb_save_safetensors(path, atb_data_value(ATB_DICT, entry, 2), NULL));
    atb_scope_end(scope);
  }
  atb_set_thread_modes(0);
  return true;
}
