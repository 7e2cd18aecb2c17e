// One program that must run unchanged on every release of libtorch.
#include <atenbind/everyday.h>

#include <stdio.h>
#include <stdlib.h>

static void print(atb_tensor tensor) {
  const char *text;
  ATB_CHECK(atb_to_text(&text, tensor, NULL));
  puts(text);
  atb_memory_free(text);
}

int main(void) {
  ATB_CHECK(atb_init(ATB_ABI_VERSION, ATB_LIBTORCH_VERSION));
  atb_scope scope = atb_scope_begin();
  float data[] = {0, 1, 2, 3, 4, 5};
  atb_tensor x, y, t;
  ATB_CHECK(
      atb_from_host(&x, (atb_bytes){data, sizeof data}, ATB_DTYPE_FLOAT32, ATB_INT_LIST(2, 3)));
  ATB_CHECK(atb_set_requires_grad(x, NULL));
  ATB_CHECK(atb_transpose(&t, x, 0, 1));
  ATB_CHECK(atb_matmul(&y, x, t));
  ATB_CHECK(atb_detach(&t, y));
  print(t);
  ATB_CHECK(atb_sum_dim(&t, t, (atb_optional_int_list)ATB_SOME(ATB_ITEMS(int64_t, 1)), NULL));
  print(t);
  ATB_CHECK(atb_sum(&t, y, NULL));
  ATB_CHECK(atb_backward(t, NULL));
  ATB_CHECK(atb_grad(&t, x));
  print(t);
  atb_error *error = atb_select(&t, x, 0, 9);
  if (error && error->kind == ATB_KIND_INDEX)
    puts("caught an index error");
  atb_error_free(error);
  atb_scope_end(scope);
  return 0;
}
