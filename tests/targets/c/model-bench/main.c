// The works of tests/benchmarks/model_works.py, which also describes the requests and answers.
#include <atenbind.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { VOCABULARY = 512, WIDTH = 128, HEADS = 4, LAYERS = 4, TOKENS = 64, BLOCKS = 8 };

static void check(atb_error *error) {
  if (error) {
    fprintf(stderr, "%s: %s\n", error->function, error->message);
    exit(1);
  }
}

static atb_tensor forward(atb_module layer, atb_tensor x) {
  check(atb_nn_module_forward(&x, layer, x));
  return x;
}

static atb_tensor add(atb_tensor x, atb_tensor y) {
  check(atb_add(&x, x, y, NULL));
  return x;
}

// Takes an array, whose layers were made in order: C leaves that open for a call's arguments.
static atb_module sequential(const atb_module *layers, int count) {
  atb_module all;
  check(atb_nn_sequential(&all, (atb_module_list){layers, count}));
  check(atb_nn_module_eval(all));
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
  check(atb_nn_embedding(&decoder.words, VOCABULARY, WIDTH, NULL));
  check(atb_nn_embedding(&decoder.places, TOKENS, WIDTH, NULL));
  for (struct decoder_block *block = decoder.blocks; block < decoder.blocks + LAYERS; block++) {
    check(atb_nn_layer_norm(&block->attention_norm, ATB_INT_LIST(WIDTH), NULL));
    check(atb_nn_layer_norm(&block->mlp_norm, ATB_INT_LIST(WIDTH), NULL));
    check(atb_nn_linear(&block->qkv, WIDTH, 3 * WIDTH, NULL));
    check(atb_nn_linear(&block->projection, WIDTH, WIDTH, NULL));
    check(atb_nn_linear(&layers[0], WIDTH, 4 * WIDTH, NULL));
    check(atb_nn_gelu(&layers[1], NULL));
    check(atb_nn_linear(&layers[2], 4 * WIDTH, WIDTH, NULL));
    block->mlp = sequential(layers, 3);
  }
  check(atb_nn_layer_norm(&layers[0], ATB_INT_LIST(WIDTH), NULL));
  check(atb_nn_linear(&layers[1], WIDTH, VOCABULARY, NULL));
  decoder.head = sequential(layers, 2);
}

static void replace(atb_tensor *state, atb_tensor next) {
  atb_scope_keep(atb_thread_scope(), next);
  atb_free(*state);
  *state = next;
}

static void extend(atb_tensor *past, atb_tensor next) {
  check(atb_cat(&next, ATB_TENSOR_LIST(*past, next), &(atb_cat_options){.dim = ATB_SOME(2)}));
  replace(past, next);
}

static atb_tensor decode(const struct decoder_block *block, atb_tensor x, atb_tensor cache[2]) {
  atb_tensor packed = forward(block->qkv, forward(block->attention_norm, x)), mixed;
  atb_tensor_list qkv;
  check(atb_view(&packed, packed, ATB_INT_LIST(1, 3 * HEADS, 1, -1)));
  check(atb_chunk(&qkv, packed, 3, &(atb_chunk_options){.dim = ATB_SOME(1)}));
  extend(&cache[0], qkv.items[1]);
  extend(&cache[1], qkv.items[2]);
  check(atb_scaled_dot_product_attention(&mixed, qkv.items[0], cache[0], cache[1], NULL));
  atb_memory_free(qkv.items);
  check(atb_reshape(&mixed, mixed, ATB_INT_LIST(1, WIDTH)));
  x = add(x, forward(block->projection, mixed));
  return add(x, forward(block->mlp, forward(block->mlp_norm, x)));
}

static atb_tensor embed(atb_module table, int64_t index) {
  atb_tensor x;
  check(atb_from_host(&x, (atb_bytes){&index, sizeof index}, ATB_DTYPE_INT64, ATB_INT_LIST(1)));
  return forward(table, x);
}

static atb_tensor generate(void) {
  atb_tensor caches[LAYERS][2], scores = 0;
  atb_scalar token = atb_int_value(0);
  for (int layer = 0; layer < LAYERS; layer++)
    for (int i = 0; i < 2; i++)
      check(atb_zeros(&caches[layer][i], ATB_INT_LIST(1, HEADS, 0, WIDTH / HEADS), NULL));
  for (int place = 0; place < TOKENS; place++) {
    atb_scope scope = atb_scope_begin();
    atb_tensor x = add(embed(decoder.words, token.integer), embed(decoder.places, place)), best;
    for (int layer = 0; layer < LAYERS; layer++)
      x = decode(&decoder.blocks[layer], x, caches[layer]);
    replace(&scores, forward(decoder.head, x));
    check(atb_argmax(&best, scores, NULL));
    check(atb_item(&token, best));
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
  check(atb_nn_conv2d(&layers[0], inputs, outputs, ATB_INT_LIST(size), &options));
  check(atb_nn_batch_norm2d(&layers[1], outputs, NULL));
  return sequential(layers, 2);
}

static void make_resnet(void) {
  static const int64_t widths[BLOCKS + 1] = {64, 64, 64, 128, 128, 256, 256, 512, 512};
  atb_module layers[3] = {convolution(3, 64, 7, 2)};
  atb_nn_relu_options in_place = {.inplace = ATB_SOME(true)};
  atb_nn_max_pool2d_options pool = {.stride = ATB_SOME(ATB_ITEMS(int64_t, 2)),
                                    .padding = ATB_SOME(ATB_ITEMS(int64_t, 1))};
  check(atb_nn_relu(&layers[1], &in_place));
  check(atb_nn_max_pool2d(&layers[2], ATB_INT_LIST(3), &pool));
  resnet.stem = sequential(layers, 3);
  for (int i = 0; i < BLOCKS; i++) {
    int64_t inputs = widths[i], outputs = widths[i + 1], stride = outputs / inputs;
    layers[0] = convolution(inputs, outputs, 3, stride);
    check(atb_nn_relu(&layers[1], &in_place));
    layers[2] = convolution(outputs, outputs, 3, 1);
    resnet.paths[i] = sequential(layers, 3);
    if (stride == 1)
      check(atb_nn_identity(&resnet.shortcuts[i]));
    else
      resnet.shortcuts[i] = convolution(inputs, outputs, 1, stride);
  }
  check(atb_nn_adaptive_avg_pool2d(&layers[0], ATB_INT_LIST(1)));
  check(atb_nn_flatten(&layers[1], NULL));
  check(atb_nn_linear(&layers[2], 512, 1000, NULL));
  resnet.head = sequential(layers, 3);
  check(atb_randn(&resnet.image, ATB_INT_LIST(1, 3, 224, 224), NULL));
}

static atb_tensor classify(void) {
  atb_tensor x = forward(resnet.stem, resnet.image);
  for (int i = 0; i < BLOCKS; i++) {
    atb_tensor y = forward(resnet.paths[i], x);
    check(atb_add_in_place(y, forward(resnet.shortcuts[i], x), NULL));
    check(atb_relu_in_place(y));
    x = y;
  }
  return forward(resnet.head, x);
}

static atb_tensor large;

static atb_tensor pointwise(void) {
  atb_tensor y;
  check(atb_mul_scalar(&y, large, atb_int_value(2)));
  check(atb_relu(&y, add(y, large)));
  return y;
}

static void save(const char *path, atb_tensor result) {
  atb_string_list names = ATB_ITEMS(char *, "result"), none = {0};
  check(atb_write_safetensors(path, names, ATB_TENSOR_LIST(result), none, none));
}

static void run(const char *name, int64_t count, const char *path) {
  atb_tensor (*work)(void) = strcmp(name, "generate") == 0 ? generate
                             : strcmp(name, "resnet") == 0 ? classify
                                                           : pointwise;
  for (int64_t round = 0; round < count || round == 0; round++) {
    atb_scope scope = atb_scope_begin();
    atb_tensor result = work();
    if (count == 0)
      save(path, result);
    atb_scope_end(scope);
  }
}

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

int main(int argc, char **argv) {
  if (argc != 2)
    return 2;
  check(atb_set_num_threads(1));
  check(atb_manual_seed(0));
  make_decoder();
  make_resnet();
  check(atb_randn(&large, ATB_INT_LIST(10000000), NULL));
  atb_set_thread_modes(atb_modes_with_inference(0, true));
  for (char line[64]; fgets(line, sizeof line, stdin); fflush(stdout)) {
    char *space = line + strcspn(line, " ");
    int64_t count = strtoll(space, NULL, 10), start = now();
    *space = '\0';
    run(line, count, argv[1]);
    printf("%" PRId64 "\n", now() - start);
  }
  return 0;
}
