// Trains a small network to tell whether a point's two coordinates have the same sign.
#include "basics.h"

#include <atenbind/everyday.h>

void classify(void) {
  ATB_CHECK(atb_manual_seed(1));
  atb_tensor points = ATB_NEW(atb_randn, ATB_INT_LIST(200, 2), NULL);
  atb_tensor products = ATB_NEW(atb_mul, ATB_AT(points, ATB_WHOLE, atb_int_value(0)),
                                ATB_AT(points, ATB_WHOLE, atb_int_value(1)));
  atb_tensor positive = ATB_NEW(atb_gt_scalar, products, atb_int_value(0));
  atb_tensor labels = ATB_NEW(atb_to_dtype, positive, ATB_DTYPE_INT64, NULL);
  atb_tensor train_x = ATB_AT(points, ATB_UNTIL(160)), test_x = ATB_AT(points, ATB_FROM(160));
  atb_tensor train_y = ATB_AT(labels, ATB_UNTIL(160)), test_y = ATB_AT(labels, ATB_FROM(160));

  // Layers draw random numbers, and C does not say in which order a list's items are computed.
  atb_module hidden = ATB_NEW(atb_nn_linear, 2, 16, NULL);
  atb_module relu = ATB_NEW(atb_nn_relu, NULL);
  atb_module head = ATB_NEW(atb_nn_linear, 16, 2, NULL);
  atb_module model = ATB_NEW(atb_nn_sequential, ATB_MODULE_LIST(hidden, relu, head));
  atb_tensor_list parameters = ATB_GET(atb_tensor_list, atb_nn_module_parameters, model, NULL);
  atb_optimizer optimizer =
      ATB_NEW(atb_optim_adam, parameters, &(atb_optim_adam_options){.lr = ATB_SOME(0.05)});
  atb_memory_free(parameters.items);

  for (int epoch = 1; epoch <= 60; epoch++) {
    atb_scope scope = atb_scope_begin();
    ATB_CHECK(atb_optim_optimizer_zero_grad(optimizer, NULL));
    atb_tensor logits = ATB_NEW(atb_nn_module_forward, model, train_x);
    atb_tensor loss = ATB_NEW(atb_cross_entropy_loss, logits, train_y, NULL);
    ATB_CHECK(atb_backward(loss, NULL));
    ATB_CHECK(atb_optim_optimizer_step(optimizer));
    if (epoch % 20 == 0)
      printf("epoch %d loss %.3f\n", epoch, ATB_ITEM(float, loss));
    atb_scope_end(scope);
  }

  ATB_CHECK(atb_nn_module_eval(model));
  atb_modes modes = atb_no_grad_begin();
  atb_tensor logits = ATB_NEW(atb_nn_module_forward, model, test_x);
  atb_no_grad_end(modes);
  atb_tensor predicted = ATB_NEW(atb_argmax, logits, &(atb_argmax_options){.dim = ATB_SOME(1)});
  atb_tensor accuracy = ATB_NEW(atb_mean, ATB_NEW(atb_eq, predicted, test_y),
                                &(atb_mean_options){.dtype = ATB_SOME(ATB_DTYPE_FLOAT32)});
  printf("accuracy %.3f\n", ATB_ITEM(float, accuracy));
}
