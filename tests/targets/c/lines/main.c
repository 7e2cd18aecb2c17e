// The lines of tests/bindings/tour/lines.py, which docs/coming-from-pytorch.md shows.
#include <atenbind/everyday.h>

static void report_tensor(atb_tensor tensor) {
  ATB_CHECK(atb_print_tensor(ATB_NEW(atb_detach, tensor)));
}

static void report_numbers(atb_float_list numbers) {
  for (int64_t index = 0; index < numbers.count; index++)
    printf("%g ", numbers.items[index]);
  puts("");
}

static void report_keys(atb_value state) {
  const atb_value *items = state.data;
  for (int64_t index = 0; index < state.count; index += 2)
    printf("%.*s ", (int)items[index].count, (const char *)items[index].data);
  puts("");
  atb_value_free(&state);
}

// clang-format off
#define report(name, value)                                                                        \
  (printf("%s: ", name),                                                                           \
   _Generic(value, atb_tensor: report_tensor, atb_float_list: report_numbers,                      \
            atb_value: report_keys, default: puts)(value))
// clang-format on

#define ROW(row) (row)[0], (row)[1], (row)[2]

int main(void) {
  atb_scope scope = atb_scope_begin();

  atb_tensor x = ATB_TENSOR(float, (2, 3), 1, 2, 3, 4, 5, 6);
  report("literal", x);

  atb_tensor labels = ATB_TENSOR(int64_t, (2), 2, 0);
  report("integers", labels);

  atb_tensor single = ATB_NEW(atb_squeeze, ATB_TENSOR(double, (1), 1.5));
  report("number", single);

  atb_tensor zeros = ATB_NEW(atb_zeros, ATB_INT_LIST(2, 3), NULL);
  report("zeros", zeros);

  atb_ones_options as_int64 = {.dtype = ATB_SOME(ATB_DTYPE_INT64)};
  atb_tensor ones = ATB_NEW(atb_ones, ATB_INT_LIST(3), &as_int64);
  report("ones", ones);

  atb_tensor upto = ATB_NEW(atb_arange, atb_int_value(4), NULL);
  report("count", upto);

  atb_scalar start = atb_int_value(0), end = atb_int_value(10);
  atb_arange_step_options by_two = {.step = atb_int_value(2)};
  atb_tensor steps = ATB_NEW(atb_arange_step, start, end, &by_two);
  report("arange", steps);

  ATB_CHECK(atb_manual_seed(0));
  atb_tensor noise = ATB_NEW(atb_randn, ATB_INT_LIST(2, 3), NULL);
  report("randn", noise);

  atb_int_list shape = ATB_GET(atb_int_list, atb_shape, x);
  report("shape", ATB_FLOAT_LIST(shape.items[0], shape.items[1]));

  atb_memory_free(shape.items);

  atb_tensor doubles = ATB_NEW(atb_to_dtype, x, ATB_DTYPE_FLOAT64, NULL);
  report("to_dtype", doubles);

  atb_tensor floats = ATB_NEW(atb_to_dtype, labels, ATB_DTYPE_FLOAT32, NULL);
  report("float", floats);

  bool has_gpu = ATB_GET(bool, atb_device_available, ATB_DEVICE_CUDA);
  atb_device device = {has_gpu ? ATB_DEVICE_CUDA : ATB_DEVICE_CPU, -1};
  atb_tensor moved = ATB_NEW(atb_to_device, x, device, NULL);
  report("to_device", ATB_NEW(atb_to_device, moved, (atb_device){ATB_DEVICE_CPU, -1}, NULL));

  atb_tensor flat = ATB_NEW(atb_view, x, ATB_INT_LIST(-1));
  report("view", flat);

  atb_tensor tall = ATB_NEW(atb_reshape, x, ATB_INT_LIST(3, 2));
  report("reshape", tall);

  atb_tensor turned = ATB_NEW(atb_transpose, x, 0, 1);
  report("transpose", turned);

  atb_tensor swapped = ATB_NEW(atb_t, x);
  report("t", swapped);

  atb_tensor batch = ATB_NEW(atb_unsqueeze, x, 0);
  report("unsqueeze", batch);

  atb_cat_options sideways = {.dim = ATB_SOME(1)};
  atb_tensor joined = ATB_NEW(atb_cat, ATB_TENSOR_LIST(x, zeros), &sideways);
  report("cat", joined);

  atb_tensor first = ATB_AT(x, atb_int_value(0));
  report("row", first);

  atb_tensor last = ATB_AT(x, ATB_WHOLE, atb_int_value(-1));
  report("column", last);

  atb_tensor right = ATB_AT(x, ATB_WHOLE, ATB_FROM(1));
  report("slice", right);

  atb_tensor left = ATB_AT(x, ATB_WHOLE, ATB_UNTIL(-1));
  report("until", left);

  atb_tensor top = ATB_AT(batch, atb_int_value(0), ATB_ELLIPSIS);
  report("ellipsis", top);

  atb_tensor mask = ATB_NEW(atb_gt_scalar, x, atb_int_value(2));
  report("compare", mask);

  atb_tensor large = ATB_AT(x, atb_handle_value(mask));
  report("mask", large);

  atb_any_list place = ATB_ANY_LIST(atb_int_value(0), atb_int_value(1));
  ATB_CHECK(atb_index_set(zeros, place, atb_int_value(5)));
  report("assign", zeros);

  ATB_CHECK(atb_index_set(zeros, ATB_ANY_LIST(atb_int_value(1)), atb_handle_value(first)));
  report("assign_row", zeros);

  atb_tensor twice = ATB_NEW(atb_mul_scalar, x, atb_int_value(2));
  atb_tensor scaled = ATB_NEW(atb_add_scalar, twice, atb_int_value(1), NULL);
  report("numbers", scaled);

  atb_tensor squares = ATB_NEW(atb_sub, ATB_NEW(atb_mul, x, x), x, NULL);
  report("tensors", squares);

  atb_tensor heights = ATB_NEW(atb_abs, ATB_NEW(atb_sin, x));
  atb_tensor waves = ATB_NEW(atb_exp, ATB_NEW(atb_sqrt, heights));
  report("functions", waves);

  atb_tensor powers = ATB_NEW(atb_pow_scalar_base, atb_float_value(2), x);
  report("power", powers);

  ATB_CHECK(atb_add_in_place(zeros, x, NULL));
  report("in_place", zeros);

  atb_tensor gram = ATB_NEW(atb_matmul, x, turned);
  report("matmul", gram);

  atb_tensor lowered = ATB_NEW(atb_sub_scalar, gram, atb_int_value(20), NULL);
  atb_tensor active = ATB_NEW(atb_relu, lowered);
  report("formula", active);

  atb_tensor total = ATB_NEW(atb_sum, x, NULL);
  report("sum", total);

  atb_tensor across = ATB_NEW(atb_sum_dim, x, ATB_DIMS(1), NULL);
  report("sum_dim", across);

  atb_tensor both = ATB_NEW(atb_add, x, squares, NULL);
  report("sum_list", both);

  atb_mean_dim_options keep = {.keepdim = ATB_SOME(true)};
  atb_tensor means = ATB_NEW(atb_mean_dim, x, ATB_DIMS(1), &keep);
  report("mean", means);

  atb_tensor values, indices;
  ATB_CHECK(atb_max_dim(&values, &indices, x, 1, NULL));
  report("max", ATB_NEW(atb_mul, values, indices));

  atb_tensor probabilities = ATB_NEW(atb_softmax, x, -1, NULL);
  report("softmax", probabilities);

  atb_functional_batch_norm_options learn = {.training = ATB_SOME(true)};
  atb_tensor normal = ATB_NEW(atb_functional_batch_norm, x, 0, 0, &learn);
  report("none", normal);

  float number = ATB_ITEM(float, total);
  report("item", ATB_FLOAT_LIST(number));

  float lists[2][3];
  ATB_READ(float, &lists, x);
  report("tolist", ATB_FLOAT_LIST(ROW(lists[0]), ROW(lists[1])));

  float sums[2];
  for (int i = 0; i < 2; i++)
    sums[i] = ATB_ITEM(float, ATB_NEW(atb_sum, ATB_AT(x, atb_int_value(i)), NULL));
  report("rows", ATB_FLOAT_LIST(sums[0], sums[1]));

  atb_tensor nudged = ATB_NEW(atb_add_scalar, x, atb_float_value(1e-7), NULL);
  bool close = ATB_GET(bool, atb_allclose, x, nudged, NULL);
  report("allclose", close ? "true" : "false");

  ATB_CHECK(atb_assert_close(ATB_NEW(atb_square, ATB_NEW(atb_sqrt, x)), x, NULL));
  report("assert_close", "passed");

  atb_tensor w = ATB_NEW(atb_ones, ATB_INT_LIST(3), NULL);
  ATB_CHECK(atb_set_requires_grad(w, NULL));
  report("requires_grad", ATB_GET(bool, atb_requires_grad, w) ? "true" : "false");

  ATB_CHECK(atb_backward(ATB_NEW(atb_sum, ATB_NEW(atb_matmul, x, w), NULL), NULL));
  atb_tensor gradient = ATB_NEW(atb_grad, w);
  report("backward", gradient);

  atb_modes modes = atb_no_grad_begin();
  atb_tensor change = ATB_NEW(atb_mul_scalar, gradient, atb_float_value(0.1));
  ATB_CHECK(atb_sub_in_place(w, change, NULL));
  atb_no_grad_end(modes);
  report("no_grad", w);

  atb_module hidden = ATB_NEW(atb_nn_linear, 3, 4, NULL);
  atb_module relu = ATB_NEW(atb_nn_relu, NULL);
  atb_module head = ATB_NEW(atb_nn_linear, 4, 3, NULL);
  atb_module model = ATB_NEW(atb_nn_sequential, ATB_MODULE_LIST(hidden, relu, head));
  atb_tensor logits = ATB_NEW(atb_nn_module_forward, model, x);
  report("model", logits);

  atb_module conv = ATB_NEW(atb_nn_conv1d, 2, 1, ATB_INT_LIST(3), NULL);
  report("conv", ATB_NEW(atb_nn_module_forward, conv, x));

  atb_module lstm = ATB_NEW(atb_nn_lstm, 3, 2, NULL);
  atb_tensor outputs, h, c;
  ATB_CHECK(atb_nn_module_forward_lstm(&outputs, &h, &c, lstm, x, NULL));
  report("lstm", ATB_NEW(atb_add, ATB_NEW(atb_add, outputs, h, NULL), c, NULL));

  atb_tensor loss = ATB_NEW(atb_cross_entropy_loss, logits, labels, NULL);
  report("cross_entropy", loss);

  atb_module criterion = ATB_NEW(atb_nn_cross_entropy_loss, NULL);
  atb_tensor same = ATB_NEW(atb_nn_module_forward_loss, criterion, logits, labels);
  report("criterion", same);

  atb_tensor_list weights;
  ATB_CHECK(atb_nn_module_parameters(&weights, model, NULL));
  atb_optim_sgd_options rate = {.lr = ATB_SOME(0.1)};
  atb_optimizer optimizer = ATB_NEW(atb_optim_sgd, weights, &rate);
  atb_memory_free(weights.items);
  ATB_CHECK(atb_optim_optimizer_zero_grad(optimizer, NULL));
  ATB_CHECK(atb_backward(loss, NULL));
  ATB_CHECK(atb_optim_optimizer_step(optimizer));
  report("step", ATB_NEW(atb_nn_module_forward, model, x));

  ATB_CHECK(atb_nn_module_eval(model));
  atb_tensor scores = ATB_NEW(atb_nn_module_forward, model, x);
  atb_argmax_options by_row = {.dim = ATB_SOME(1)};
  atb_tensor predicted = ATB_NEW(atb_argmax, scores, &by_row);
  report("predict", predicted);

  ATB_CHECK(atb_nn_module_save(model, "model.pt"));
  report("save", "written");

  atb_module twin =
      ATB_NEW(atb_nn_sequential, ATB_MODULE_LIST(ATB_NEW(atb_nn_linear, 3, 4, NULL), relu,
                                                 ATB_NEW(atb_nn_linear, 4, 3, NULL)));

  ATB_CHECK(atb_nn_module_load(twin, "model.pt"));
  report("load", ATB_NEW(atb_nn_module_forward, twin, x));

  atb_module net = ATB_NEW(atb_nn_new_module, NULL);
  atb_module q_proj = ATB_NEW(atb_nn_linear, 3, 4, NULL);
  atb_module last_layer = ATB_NEW(atb_nn_linear, 4, 1, NULL);
  ATB_NEW(atb_nn_module_add, net, "q_proj", q_proj);
  ATB_NEW(atb_nn_module_add, net, "out", last_layer);
  report("fields", ATB_NEW(atb_nn_module_forward, last_layer,
                           ATB_NEW(atb_relu, ATB_NEW(atb_nn_module_forward, q_proj, x))));

  atb_value state = ATB_GET(atb_value, atb_nn_module_state_dict, net); // keys and tensors
  report("keys", state);

  atb_tensor inner = ATB_NEW(atb_relu, ATB_NEW(atb_nn_module_forward, q_proj, x));
  atb_tensor outer = ATB_NEW(atb_nn_module_forward, last_layer, inner);
  ATB_CHECK(atb_backward(ATB_NEW(atb_sum, outer, NULL), NULL));
  atb_tensor slopes = ATB_NEW(atb_grad, ATB_NEW(atb_nn_module_parameter, net, "out.weight"));
  report("gradients", slopes);

  atb_scope_end(scope);
  return 0;
}
