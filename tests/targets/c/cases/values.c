#include "cases.h"

#include <atenbind/builder.h>

static const atb_int_list NO_INTS = {NULL, 0};

static void defaults_and_optionals(void) {
  atb_tensor t;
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

// The ids that `atenbind ir` gives.
static const uint64_t CALL_OPERATOR = 0x5f2dc6303b77da5a, PROFILE = 0x621a8f3adda84748;

static atb_error *refuse(void *counts) {
  ((int *)counts)[0]++;
  return atb_raise_error(ATB_KIND_INDEX, "mine");
}

static void count_release(void *counts) {
  ((int *)counts)[1]++;
}

static void builder(void) {
  atb_builder *call = atb_builder_new(CALL_OPERATOR);
  atb_builder_put_data(call, ATB_STRING, "aten::full", 10);
  atb_builder_put(call, ATB_LIST, 0, 2);
  atb_builder_put(call, ATB_LIST, 0, 2);
  atb_builder_put(call, ATB_INT, 1, 0);
  atb_builder_put(call, ATB_INT, 2, 0);
  atb_builder_put_real(call, ATB_FLOAT, 0.5, 0);
  atb_builder_put(call, ATB_OMITTED, 0, 0);
  OK(atb_builder_call(call));
  REQUIRE(atb_builder_next(call) == ATB_LIST && atb_builder_count(call) == 1);
  REQUIRE(atb_builder_next(call) == ATB_HANDLE);
  PRINTS(atb_builder_integer(call), "tensor([[0.5000, 0.5000]])");
  REQUIRE(atb_builder_next(call) == ATB_OMITTED);
  atb_builder_free(call);

  int counts[2] = {0};
  call = atb_builder_new(PROFILE);
  atb_builder_put_loan(call, refuse, counts, count_release);
  atb_error *error = atb_builder_call(call);
  FAILS(error, INDEX, "mine");
  atb_builder_free(call);
  live_handles();
  REQUIRE(counts[0] == 1 && counts[1] == 1);

  call = atb_builder_new(CALL_OPERATOR);
  atb_builder_put(call, ATB_LIST, 0, -1);
  FAILS(atb_builder_call(call), OUT_OF_MEMORY, "too large");
  atb_builder_free(call);
}

void values(void) {
  builder();
  defaults_and_optionals();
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

  float out[3];
  FAILS(atb_copy_to_host(x, ATB_DTYPE_FLOAT32, (atb_bytes){out, 8}), VALUE, "room for 2");
  FAILS(atb_copy_to_host(x, ATB_DTYPE_INT32, (atb_bytes){out, 12}), VALUE,
        "float32 elements, not int32");
  OK(atb_to_device(&t, x, (atb_device){ATB_DEVICE_META, -1}, NULL));
  FAILS(atb_copy_to_host(t, ATB_DTYPE_FLOAT32, (atb_bytes){out, 12}), VALUE, "meta");
  FAILS(atb_to_dtype(&t, x, 99, NULL), VALUE, "99");
  FAILS(atb_view(&t, x, (atb_int_list){NULL, 1}), VALUE, "no data");
  FAILS(atb_load_library(NULL), VALUE, "no data");

  atb_generator generator;
  OK(atb_new_generator(&generator, 1, NULL));
  REQUIRE(atb_free(x) && !atb_free(x) && !atb_free(0));
  const atb_handle bad[] = {x, 0, generator, UINT64_MAX, 12345};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
    FAILS(atb_relu(&t, bad[i]), HANDLE, "'self'");
  FAILS(atb_generator_set_seed(flags, 1), HANDLE, "generator");
  FAILS(atb_call(&(atb_frame){.function = 42}), LOAD, "lacks this function");
}

void errors_of_a_compiled_model(void) {
  atb_exported_model model; // its own error has a backtrace in its message
  OK(atb_load_exported_model(&model, fixture("outer.pt2"), NULL));
  atb_error *error = atb_exported_model_run(
      NULL, model, ATB_TENSOR_LIST(ONES(1 << 23))); // no address space has 256 TB
  REQUIRE(error && !strstr(error->message, "frame #"));
  REQUIRE(strstr(atb_error_backtrace(error), "frame #"));
  FAILS(error, OUT_OF_MEMORY, "allocate");
}
