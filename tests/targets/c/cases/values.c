#include "cases.h"

static const atb_int_list NO_INTS = {NULL, 0};

static void defaults_and_optionals(void) {
  atb_tensor t;
  OK(atb_leaky_relu(&t, FLOATS(-1), &(atb_leaky_relu_options){atb_float_value(0.2)}));
  PRINTS(t, "tensor([-0.2000])");
  OK(atb_linalg_vector_norm(&t, FLOATS(3, 4),
                            &(atb_linalg_vector_norm_options){.ord = atb_int_value(1)}));
  PRINTS(t, "tensor(7.)");
  OK(atb_add(&t, FLOATS(1), FLOATS(1), &(atb_add_options){atb_int_value(0)}));
  PRINTS(t, "tensor([1.])");
  OK(atb_max_pool2d(&t, ONES(1, 1, 28, 28), ATB_INT_LIST(2, 2), NULL));
  HAS_SHAPE(t, 1, 1, 14, 14);

  atb_scalar_type dtype;
  OK(atb_randint(&t, 5, ATB_INT_LIST(2), NULL));
  OK(atb_dtype(&dtype, t));
  REQUIRE(dtype == ATB_DTYPE_INT64);
  OK(atb_randint(&t, 5, ATB_INT_LIST(2), &(atb_randint_options){.dtype = ATB_NO_VALUE}));
  OK(atb_dtype(&dtype, t));
  REQUIRE(dtype == ATB_DTYPE_FLOAT32);

  OK(atb_any_dims(&t, grid(), &(atb_any_dims_options){.dim = ATB_NO_VALUE}));
  PRINTS(t, "tensor(true)");
  OK(atb_any_dims(&t, grid(), &(atb_any_dims_options){.dim = ATB_SOME(NO_INTS)}));
  HAS_SHAPE(t, 2, 3);
  OK(atb_clamp(&t, INTS(-1, 5), &(atb_clamp_options){atb_none_value(), atb_int_value(2)}));
  PRINTS(t, "tensor([-1, 2])");
  OK(atb_private_test_string_default(&t, ONES(1), NULL)); // the kernel checks both
  FAILS(atb_private_test_string_default(
            &t, ONES(1), &(atb_private_test_string_default_options){.b = ATB_SOME("x")}),
        RUNTIME, "Default B");
}

static void lists_and_scalars(void) {
  atb_tensor t;
  OK(atb_zeros(&t, NO_INTS, NULL));
  PRINTS(t, "tensor(0.)");
  OK(atb_roll(&t, grid(), ATB_INT_LIST(1), NULL));
  PRINTS(t, "tensor([[5, 0, 1], [2, 3, 4]])");
  OK(atb_index(&t, grid(), (atb_tensor_or_none_list)ATB_ITEMS(atb_tensor, 0, INTS(2))));
  PRINTS(t, "tensor([[2], [5]])");
  OK(atb_add_scalar(&t, INTS(0), atb_int_value((INT64_C(1) << 53) + 1), NULL));
  PRINTS(t, "tensor([9007199254740993])");

  const atb_scalar kinds[] = {atb_int_value(1), atb_float_value(1), atb_bool_value(true),
                              atb_complex_value(0, 1)};
  const char *const printed[] = {"tensor([1])", "tensor([1.])", "tensor([true])",
                                 "tensor([0.+1.j], dtype=complex64)"};
  for (int i = 0; i < 4; i++) {
    OK(atb_full(&t, ATB_INT_LIST(1), kinds[i], NULL));
    PRINTS(t, printed[i]);
  }
  OK(atb_where(&t, HOST(bool, BOOL, true, false), INTS(1, 2), INTS(8, 9)));
  PRINTS(t, "tensor([1, 9])");
}

static void several_results(void) {
  atb_tensor a, b, c;
  atb_int_list pair = ATB_INT_LIST(1, 1), zeros = ATB_INT_LIST(0, 0);
  OK(atb_convolution_backward(&a, &b, &c, ONES(1, 1, 2, 2), ONES(1, 1, 3, 3), ONES(1, 1, 2, 2),
                              (atb_optional_int_list)ATB_NO_VALUE, pair, zeros, pair, false, zeros,
                              1, (atb_bool_list)ATB_ITEMS(bool, true, false, false)));
  HAS_SHAPE(a, 1, 1, 3, 3);
  REQUIRE(!b && !c);
  OK(atb_lstm(&a, &b, &c, ONES(5, 2, 3), ATB_TENSOR_LIST(ONES(1, 2, 4), ONES(1, 2, 4)),
              ATB_TENSOR_LIST(ONES(16, 3), ONES(16, 4)), false, 1, 0, false, false, false));
  HAS_SHAPE(a, 5, 2, 4);
  HAS_SHAPE(b, 1, 2, 4);
  HAS_SHAPE(c, 1, 2, 4);
}

static void indexing_and_host_copies(void) {
  atb_tensor t;
  atb_value slice[] = {atb_int_value(0), atb_none_value(), atb_int_value(4)};
  OK(atb_index_get(&t, INTS(0, 1, 2, 3, 4), VALUES(atb_data_value(ATB_TUPLE, slice, 3))));
  PRINTS(t, "tensor([0, 4])");
  atb_value places = atb_handle_value(INTS(0, 1, 2));
  OK(atb_index_get(&t, ONES(2, 3, 4, 5),
                   VALUES(atb_int_value(0), atb_int_value(1), places, places)));
  HAS_SHAPE(t, 3);

  int64_t out[6] = {0};
  atb_bytes buffer = {out, sizeof out};
  OK(atb_t(&t, grid()));
  OK(atb_copy_to_host(t, ATB_DTYPE_INT64, buffer));
  REQUIRE(!memcmp(out, (int64_t[]){0, 3, 1, 4, 2, 5}, sizeof out));
  OK(atb_expand(&t, INTS(7), ATB_INT_LIST(3), NULL));
  OK(atb_copy_to_host(t, ATB_DTYPE_INT64, buffer));
  OK(atb_select(&t, INTS(8, 9), 0, 1));
  OK(atb_copy_to_host(t, ATB_DTYPE_INT64, buffer));
  REQUIRE(!memcmp(out, (int64_t[]){9, 7, 7, 4, 2, 5}, sizeof out));
  OK(atb_copy_to_host(ONES(0, 3), ATB_DTYPE_FLOAT32, (atb_bytes){NULL, 0}));
  float parts[] = {1, 2};
  OK(atb_conj(&t, from_items(parts, sizeof parts, sizeof parts, ATB_DTYPE_COMPLEX64)));
  OK(atb_copy_to_host(t, ATB_DTYPE_COMPLEX64, (atb_bytes){parts, sizeof parts}));
  REQUIRE(parts[0] == 1 && parts[1] == -2);
  _Alignas(16) double wide[] = {1, 2, 0}; // the copy goes to a place that is not aligned so
  OK(atb_conj(&t, from_items(wide, 16, 16, ATB_DTYPE_COMPLEX128)));
  OK(atb_copy_to_host(t, ATB_DTYPE_COMPLEX128, (atb_bytes){wide + 1, 16}));
  REQUIRE(wide[1] == 1 && wide[2] == -2);
}

void values(void) {
  defaults_and_optionals();
  lists_and_scalars();
  several_results();
  indexing_and_host_copies();
}

void failures(void) {
  atb_tensor t, flags, x = ONES(3);
  OK(atb_to_dtype(&flags, ONES(2, 2), ATB_DTYPE_BOOL, NULL));
  atb_error *error = atb_mm(&t, flags, flags);
  REQUIRE(error && !t && !strcmp(error->function, "mm") && !strstr(error->message, "frame #"));
  REQUIRE(error && error->has_backtrace && strstr(atb_error_backtrace(error), "frame #"));
  FAILS(error, NOT_IMPLEMENTED, "Bool");
  error = atb_neg(&t, 0); // the shim's own checks record no frames
  REQUIRE(error && !error->has_backtrace && !*atb_error_backtrace(error));
  FAILS(error, HANDLE, "self");
  OK(atb_zeros(&t, ATB_INT_LIST(2, 2), NULL));
  FAILS(atb_linalg_inv(&t, t), LINEAR_ALGEBRA, "singular");
  FAILS(atb_select(&t, ONES(2), 0, 9), INDEX, "index 9");
  FAILS(atb_empty(&t, ATB_INT_LIST(INT64_C(1) << 45), NULL), OUT_OF_MEMORY, "allocate");
  for (atb_device_type type = ATB_DEVICE_CUDA; type <= ATB_DEVICE_MPS;
       type += ATB_DEVICE_MPS - ATB_DEVICE_CUDA) {
    bool available;
    OK(atb_device_available(&available, type));
    if (!available)
      FAILS(atb_zeros(&t, NO_INTS, &(atb_zeros_options){.device = ATB_SOME({type, 0})}),
            MISSING_BACKEND, "built without");
  }

  float out[3];
  FAILS(atb_copy_to_host(x, ATB_DTYPE_FLOAT32, (atb_bytes){out, 8}), VALUE, "room for 2");
  FAILS(atb_copy_to_host(x, ATB_DTYPE_INT32, (atb_bytes){out, 12}), VALUE,
        "float32 elements, not int32");
  OK(atb_to_device(&t, x, (atb_device){ATB_DEVICE_META, -1}, NULL));
  FAILS(atb_copy_to_host(t, ATB_DTYPE_FLOAT32, (atb_bytes){out, 12}), VALUE, "meta");
  FAILS(atb_to_dtype(&t, x, 99, NULL), VALUE, "99");
  FAILS(atb_view(&t, x, (atb_int_list){NULL, 1}), VALUE, "no data");
  FAILS(atb_load_library(NULL), VALUE, "no data");

  OK(atb_set_requires_grad(x, NULL));
  OK(atb_exp(&t, x));
  OK(atb_sum(&t, t, NULL));
  OK(atb_backward(t, NULL));
  FAILS(atb_backward(t, NULL), RUNTIME, "second time");

  atb_generator generator;
  OK(atb_new_generator(&generator, 1, NULL));
  REQUIRE(atb_free(x) && !atb_free(x) && !atb_free(0));
  const atb_handle bad[] = {x, 0, generator, UINT64_MAX, 12345};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
    FAILS(atb_relu(&t, bad[i]), HANDLE, "'self'");
  FAILS(atb_generator_set_seed(flags, 1), HANDLE, "generator");
  FAILS(atb_call(&(atb_frame){.function = 42}), LOAD, "lacks this function");
}
