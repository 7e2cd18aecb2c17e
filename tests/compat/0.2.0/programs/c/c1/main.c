#include <atenbind/everyday.h>

int main(void) {
  atb_scope scope = atb_scope_begin();
  atb_tensor x = ATB_TENSOR(float, (2, 2), 1, 2, 3, 4);
  ATB_CHECK(atb_set_requires_grad(x, NULL));
  atb_tensor loss = ATB_NEW(atb_sum, ATB_NEW(atb_mul, x, x), NULL);
  ATB_CHECK(atb_backward(loss, NULL));
  printf("loss %g\n", ATB_ITEM(float, loss));
  ATB_CHECK(atb_print_tensor(ATB_NEW(atb_grad, x)));
  atb_scope_end(scope); // releases all the tensors above
  return 0;
}
