// Callbacks and lent memory, through the typed functions.
#include "cases.h"

static void count_release(void *count) {
  ++*(int *)count;
}

static atb_error *cube(void *data, atb_function_context context, atb_tensor_list inputs) {
  (void)data;
  atb_tensor y;
  OK(atb_function_context_save_for_backward(context, inputs));
  OK(atb_pow_scalar(&y, inputs.items[0], atb_int_value(3)));
  return atb_forward_function_reply(ATB_TENSOR_LIST(y));
}

static atb_error *slope(void *data, atb_function_context context, atb_tensor_list gradients) {
  (void)data;
  atb_tensor_list saved;
  atb_tensor t;
  OK(atb_function_context_saved_tensors(&saved, context));
  OK(atb_square(&t, saved.items[0]));
  atb_memory_free(saved.items);
  OK(atb_mul_scalar(&t, t, atb_int_value(3)));
  OK(atb_mul(&t, t, gradients.items[0]));
  return atb_backward_function_reply((atb_tensor_or_none_list){&t, 1});
}

static atb_tensor leaf(atb_tensor tensor) {
  OK(atb_set_requires_grad(tensor, NULL));
  return tensor;
}

static atb_tensor only(atb_tensor_list list) {
  atb_tensor tensor = list.count == 1 ? list.items[0] : 0;
  atb_memory_free(list.items);
  return tensor;
}

static void second_derivative(atb_device device) {
  int released = 0;
  atb_scope scope = atb_scope_begin();
  atb_tensor x, t;
  atb_tensor_list list;
  OK(atb_to_device(&x, FLOATS(2), device, NULL));
  OK(atb_apply_function(&list, (atb_forward_function){cube, &released, count_release},
                        (atb_backward_function){slope, &released, count_release},
                        ATB_TENSOR_LIST(leaf(x))));
  for (int order = 0; order < 2; order++) {
    t = only(list);
    OK(atb_autograd_grad(&list, ATB_TENSOR_LIST(t), ATB_TENSOR_LIST(x),
                         &(atb_autograd_grad_options){.create_graph = ATB_SOME(true)}));
  }
  atb_scalar curve;
  OK(atb_item(&curve, only(list)));
  REQUIRE(curve.real == 12 && released == 1);
  atb_scope_end(scope);
  live_handles();
  REQUIRE(released == 2);
}

void custom_functions(void) {
  second_derivative((atb_device){ATB_DEVICE_CPU, -1});
}

void custom_functions_on_cuda(void) {
  require_cuda();
  second_derivative((atb_device){ATB_DEVICE_CUDA, 0});
}

static atb_error *refuse(void *error, atb_tensor gradient) {
  (void)gradient;
  return *(atb_error **)error = atb_raise_error(ATB_KIND_INDEX, "mine");
}

static atb_error *forget_to_reply(void *data, atb_tensor gradient) {
  (void)data;
  (void)gradient;
  return NULL;
}

void errors_of_callbacks(void) {
  atb_error *own = NULL;
  atb_hook hook;
  atb_tensor x = leaf(FLOATS(1));
  OK(atb_register_hook(&hook, x, (atb_gradient_hook){refuse, &own, NULL}));
  atb_error *error = atb_backward(x, NULL);
  REQUIRE(error && error == own);
  FAILS(error, INDEX, "mine");
  OK(atb_hook_remove(hook));
  OK(atb_register_hook(&hook, x, (atb_gradient_hook){forget_to_reply, NULL, NULL}));
  FAILS(atb_backward(x, NULL), RUNTIME, "without giving its results");
  FAILS(atb_register_hook(&hook, x, (atb_gradient_hook){0}), TYPE, "needs a function");
  FAILS(atb_block_reply(), RUNTIME, "no callback is running");
}

void shared_memory(void) {
  float data[] = {1, 2};
  int released = 0;
  int64_t address, count;
  atb_tensor tensor, twin;
  atb_borrow borrow;
  OK(atb_from_buffer(&tensor, (atb_bytes){data, sizeof data}, (atb_loan){&released, count_release},
                     ATB_DTYPE_FLOAT32, ATB_INT_LIST(2)));
  OK(atb_to_dlpack(&address, tensor));
  OK(atb_from_dlpack(&twin, address));
  atb_free(tensor);
  OK(atb_neg_in_place(twin));
  OK(atb_borrow_data(&address, &count, &borrow, twin, ATB_DTYPE_FLOAT32));
  atb_free(twin);
  live_handles();
  REQUIRE(data[1] == -2 && address == (intptr_t)data && count == 2 && released == 0);
  atb_free(borrow);
  live_handles();
  REQUIRE(released == 1);
}
