// Fits a parabola to noisy points, with autograd and updates written by hand.
#include "basics.h"

#include <atenbind/everyday.h>

static atb_tensor times(double factor, atb_tensor tensor) {
  return ATB_NEW(atb_mul_scalar, tensor, atb_float_value(factor));
}

void fit(void) {
  ATB_CHECK(atb_manual_seed(0));
  atb_tensor x = ATB_NEW(atb_linspace, atb_int_value(-1), atb_int_value(1), 50, NULL);
  atb_tensor squares = ATB_NEW(atb_square, x);
  atb_tensor y = ATB_NEW(atb_sub, times(2, squares), times(3, x), NULL);
  y = ATB_NEW(atb_add_scalar, y, atb_int_value(1), NULL);
  y = ATB_NEW(atb_add, y, times(0.05, ATB_NEW(atb_randn, ATB_INT_LIST(50), NULL)), NULL);

  atb_tensor ones = ATB_NEW(atb_ones_like, x, NULL);
  atb_stack_options as_columns = {.dim = ATB_SOME(1)};
  atb_tensor powers = ATB_NEW(atb_stack, ATB_TENSOR_LIST(squares, x, ones), &as_columns);
  atb_tensor weights = ATB_NEW(atb_zeros, ATB_INT_LIST(3), NULL);
  ATB_CHECK(atb_set_requires_grad(weights, NULL));

  for (int step = 1; step <= 200; step++) {
    atb_scope scope = atb_scope_begin();
    atb_tensor errors = ATB_NEW(atb_sub, ATB_NEW(atb_matmul, powers, weights), y, NULL);
    atb_tensor loss = ATB_NEW(atb_mean, ATB_NEW(atb_square, errors), NULL);
    ATB_CHECK(atb_backward(loss, NULL));
    atb_modes modes = atb_no_grad_begin();
    ATB_CHECK(atb_sub_in_place(weights, times(0.5, ATB_NEW(atb_grad, weights)), NULL));
    atb_no_grad_end(modes);
    ATB_CHECK(atb_clear_grad(weights));
    if (step % 50 == 0)
      printf("step %d loss %.4f\n", step, ATB_ITEM(float, loss));
    atb_scope_end(scope);
  }

  float found[3];
  ATB_READ(float, &found, weights);
  printf("y = %.2f x^2 %+.2f x %+.2f\n", found[0], found[1], found[2]);
}
