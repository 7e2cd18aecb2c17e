// The works of tests/benchmarks/baseline.cpp.
#include "bench.h"

#include <pthread.h>

enum { LARGE = 25000000 };

static atb_tensor a, b, image, kernel, grid, large, x, y, weights[4];
static atb_bytes host;

static atb_tensor ones(atb_int_list shape) {
  atb_tensor t;
  ATB_CHECK(atb_ones(&t, shape, NULL));
  return t;
}

static void add(void) {
  atb_tensor t;
  ATB_CHECK(atb_add(&t, a, b, NULL));
}

static void add_free(void) {
  atb_tensor t;
  ATB_CHECK(atb_add(&t, a, b, NULL));
  atb_free(t);
}

static void conv2d(void) {
  atb_tensor t;
  ATB_CHECK(atb_conv2d(&t, image, kernel,
                       &(atb_conv2d_options){.stride = ATB_SOME(ATB_ITEMS(int64_t, 2, 2)),
                                             .padding = ATB_SOME(ATB_ITEMS(int64_t, 1, 1))}));
}

static void cat(void) {
  atb_tensor t;
  ATB_CHECK(atb_cat(&t, ATB_TENSOR_LIST(grid, grid, grid), &(atb_cat_options){ATB_SOME(1)}));
}

static void sum(void) {
  atb_tensor t;
  ATB_CHECK(atb_sum_dim(&t, grid, (atb_optional_int_list)ATB_SOME(ATB_ITEMS(int64_t, 0, 2)),
                        &(atb_sum_dim_options){.keepdim = ATB_SOME(true)}));
}

static void train(void) {
  atb_scope scope = atb_scope_begin();
  atb_tensor t;
  ATB_CHECK(atb_matmul(&t, x, weights[0]));
  ATB_CHECK(atb_add(&t, t, weights[1], NULL));
  ATB_CHECK(atb_relu(&t, t));
  ATB_CHECK(atb_matmul(&t, t, weights[2]));
  ATB_CHECK(atb_add(&t, t, weights[3], NULL));
  ATB_CHECK(atb_mse_loss(&t, t, y, NULL));
  ATB_CHECK(atb_backward(t, NULL));
  atb_set_thread_modes(atb_modes_with_grad(0, false));
  for (int i = 0; i < 4; i++) {
    ATB_CHECK(atb_grad(&t, weights[i]));
    ATB_CHECK(atb_sub_in_place(weights[i], t, &(atb_sub_in_place_options){atb_float_value(1e-6)}));
    ATB_CHECK(atb_clear_grad(weights[i]));
  }
  atb_set_thread_modes(0);
  atb_scope_end(scope);
}

static void copy_in(void) {
  ATB_CHECK(atb_from_host(NULL, host, ATB_DTYPE_FLOAT32, ATB_INT_LIST(LARGE)));
}

static void copy_out(void) {
  atb_bytes copy = {malloc(host.size), host.size};
  ATB_CHECK(atb_copy_to_host(large, ATB_DTYPE_FLOAT32, copy));
  free(copy.data);
}

static void *add_in_thread(void *count) {
  atb_tensor left = ones(ATB_INT_LIST(1)), right = ones(ATB_INT_LIST(1)), t;
  for (int64_t round = *(int64_t *)count; round--; atb_free(t))
    ATB_CHECK(atb_add(&t, left, right, NULL));
  return NULL;
}

static const struct {
  const char *name;
  void (*round)(void);
  bool scoped; // 100 rounds to a scope
  int threads;
} WORKS[] = {
    {"add_scope", add, true, 0},    {"add_free", add_free, false, 0},
    {"conv2d", conv2d, true, 0},    {"cat", cat, true, 0},
    {"sum", sum, true, 0},          {"train", train, false, 0},
    {"threads_1", NULL, false, 1},  {"threads_2", NULL, false, 2},
    {"copy_in", copy_in, false, 0}, {"copy_out", copy_out, false, 0},
};

static void run(size_t work, int64_t count) {
  pthread_t threads[2];
  for (int i = 0; i < WORKS[work].threads; i++)
    pthread_create(&threads[i], NULL, add_in_thread, &count);
  for (int i = 0; i < WORKS[work].threads; i++)
    pthread_join(threads[i], NULL);
  for (int64_t done = 0; WORKS[work].round && done < count; done += 100) {
    atb_scope scope = WORKS[work].scoped ? atb_scope_begin() : 0;
    for (int64_t round = done; round < done + 100 && round < count; round++)
      WORKS[work].round();
    atb_scope_end(scope);
  }
}

void set_up_calls(void) {
  a = ones(ATB_INT_LIST(1));
  b = ones(ATB_INT_LIST(1));
  image = ones(ATB_INT_LIST(1, 1, 4, 4));
  kernel = ones(ATB_INT_LIST(1, 1, 2, 2));
  grid = ones(ATB_INT_LIST(2, 3, 4));
  x = ones(ATB_INT_LIST(64, 128));
  y = ones(ATB_INT_LIST(64, 10));
  atb_int_list shapes[] = {ATB_INT_LIST(128, 256), ATB_INT_LIST(256), ATB_INT_LIST(256, 10),
                           ATB_INT_LIST(10)};
  for (int i = 0; i < 4; i++) {
    ATB_CHECK(atb_mul_scalar_in_place(weights[i] = ones(shapes[i]), atb_float_value(0.01)));
    ATB_CHECK(atb_set_requires_grad(weights[i], NULL));
  }
  large = ones(ATB_INT_LIST(LARGE));
  host = (atb_bytes){malloc(LARGE * sizeof(float)), LARGE * sizeof(float)};
  ATB_CHECK(atb_copy_to_host(large, ATB_DTYPE_FLOAT32, host));
}

bool run_calls(const char *name, int64_t count) {
  for (size_t work = 0; work < sizeof WORKS / sizeof *WORKS; work++)
    if (strcmp(WORKS[work].name, name) == 0)
      return run(work, count), true;
  return false;
}
