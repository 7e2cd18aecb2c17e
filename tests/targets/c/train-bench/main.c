// Times a training step. usage: train-bench cnn|transformer STEPS
#include <atenbind.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void check(atb_error *error) {
  if (error) {
    fprintf(stderr, "%s: %s\n", error->function, error->message);
    exit(1);
  }
}

static atb_module layers[10];
static int layer_count;
static atb_tensor x, y;

#define ADD(class, ...) check(atb_nn_##class(&layers[layer_count++], __VA_ARGS__))

static void make_cnn(void) {
  for (int64_t in = 1, out = 16; out <= 32; in = out, out *= 2) {
    ADD(conv2d, in, out, ATB_INT_LIST(3), &(atb_nn_conv2d_options){.padding = atb_int_value(1)});
    ADD(batch_norm2d, out, NULL);
    ADD(relu, NULL);
    ADD(max_pool2d, ATB_INT_LIST(2), NULL);
  }
  ADD(flatten, NULL);
  ADD(linear, 1568, 10, NULL);
  check(atb_randn(&x, ATB_INT_LIST(16, 1, 28, 28), NULL));
  check(atb_randint(&y, 10, ATB_INT_LIST(16), NULL));
}

static void make_transformer(void) {
  atb_nn_transformer_encoder_layer_options options = {.dim_feedforward = ATB_SOME(128),
                                                      .batch_first = ATB_SOME(true)};
  ADD(embedding, 100, 64, NULL);
  ADD(transformer_encoder_layer, 64, 4, &options);
  ADD(transformer_encoder_layer, 64, 4, &options);
  ADD(flatten, NULL);
  ADD(linear, 2048, 10, NULL);
  check(atb_randint(&x, 100, ATB_INT_LIST(8, 32), NULL));
  check(atb_randint(&y, 10, ATB_INT_LIST(8), NULL));
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  check(atb_manual_seed(0));
  (strcmp(argv[1], "cnn") == 0 ? make_cnn : make_transformer)();
  atb_module model, criterion;
  atb_tensor_list parameters;
  atb_optimizer adam;
  check(atb_nn_sequential(&model, (atb_module_list){layers, layer_count}));
  check(atb_nn_module_parameters(&parameters, model, NULL));
  check(atb_optim_adamw(&adam, parameters, NULL));
  check(atb_nn_cross_entropy_loss(&criterion, NULL));
  long steps = strtol(argv[2], NULL, 10);
  double start = 0;
  atb_scalar last = {0};
  for (long step = -3; step < steps; step++) {
    start = step ? start : now();
    atb_scope scope = atb_scope_begin();
    atb_tensor scores, loss;
    check(atb_optim_optimizer_zero_grad(adam, NULL));
    check(atb_nn_module_forward(&scores, model, x));
    check(atb_nn_module_forward_loss(&loss, criterion, scores, y));
    check(atb_backward(loss, NULL));
    check(atb_optim_optimizer_step(adam));
    if (step == steps - 1)
      check(atb_item(&last, loss));
    atb_scope_end(scope);
  }
  printf("%.9g %.9g\n", (now() - start) / (double)steps, last.real);
}
