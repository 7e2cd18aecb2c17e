// What Python's layer checks or allows, and C++ by itself does not.
#include "cases.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

#define BOOLS(...) atb_data_value(ATB_BOOLS, (bool[]){__VA_ARGS__}, sizeof((bool[]){__VA_ARGS__}))
#define LIST(...) atb_data_value(ATB_LIST, VALUES(__VA_ARGS__).items, VALUES(__VA_ARGS__).count)
#define INT atb_int_value

static void enums_and_numbers(void) {
  atb_tensor t;
  atb_value item;
  atb_cross_entropy_loss_options seventh = {.reduction = ATB_SOME(7)};
  FAILS(atb_cross_entropy_loss(&t, ONES(1, 2), INTS(0), &seventh), VALUE, "'reduction' is 7");
  FAILS(atb_mse_loss_backward(&t, ONES(1), ONES(1), ONES(1), -1), VALUE, "'reduction' is -1");
  FAILS(atb_to_dtype(&t, ONES(1), 99, NULL), VALUE, "'dtype'");

  OK(atb_full(&t, ATB_INT_LIST(1), atb_unsigned_value(UINT64_MAX),
              &(atb_full_options){.dtype = ATB_SOME(ATB_DTYPE_UINT64)}));
  OK(atb_item(&item, t));
  REQUIRE(item.tag == ATB_UNSIGNED && (uint64_t)item.integer == UINT64_MAX);
  atb_any_list results;
  OK(atb_call_operator(NULL, "fill_.Scalar",
                       VALUES(atb_handle_value(t), atb_unsigned_value(UINT64_MAX - 1)), NULL));
  OK(atb_call_operator(&results, "item", VALUES(atb_handle_value(t)), NULL));
  REQUIRE(results.count == 1 && results.items[0].tag == ATB_UNSIGNED &&
          results.items[0].integer == -2);
  atb_memory_free(results.items);
  FAILS(atb_index_get(&t, t, VALUES(atb_unsigned_value(UINT64_MAX))), VALUE, "too large");

  int64_t length;
  OK(atb_expand(&t, ONES(1), ATB_INT_LIST(INT64_C(1) << 37), NULL));
  FAILS(atb_host_length(&length, t, ATB_DTYPE_FLOAT32), OUT_OF_MEMORY, "too many");
}

static void lists_as_indices(void) {
  atb_tensor t;
  OK(atb_index_get(&t, INTS(5, 6, 7), VALUES(BOOLS(true, false, true))));
  PRINTS(t, "tensor([5, 7])");
  OK(atb_index_get(&t, INTS(5, 6, 7), VALUES(LIST(LIST(INT(2), INT(0)), LIST(INT(1), INT(1))))));
  PRINTS(t, "tensor([[7, 5], [6, 6]])");
  OK(atb_index_get(&t, grid(), VALUES(LIST(BOOLS(true, false, false), BOOLS(false, true, true)))));
  PRINTS(t, "tensor([0, 4, 5])");
  FAILS(atb_index_get(&t, grid(), VALUES(LIST(LIST(INT(0)), INT(1)))), VALUE, "rows differ");
  FAILS(atb_index_get(&t, grid(), VALUES(BOOLS(true, false, true))), INDEX, "mask");
}

static void state_in_a_call(char state[256]) {
  atb_any_list results;
  OK(atb_call_operator(&results, "probes::thread_state", (atb_any_list){0}, NULL));
  snprintf(state, 256, "%s", results.count ? (const char *)results.items[0].data : "");
  atb_value_free(&(atb_value){.tag = ATB_LIST, .data = results.items, .count = results.count});
}

// On a thread of its own, since it leaves that disturbed.
static void *thread_state(void *library) {
  const char *(*outside)(void) = dlsym(library, "probe_thread_state");
  void (*disturb)(void) = dlsym(library, "probe_disturb");
  atb_modes modes[] = {0, atb_modes_with_grad(0, false), atb_modes_with_inference(0, true), 0};
  OK(atb_modes_set_autocast(&modes[3], ATB_DEVICE_CPU, ATB_DTYPE_FLOAT16));
  const char *const inside[] = {
      "grad 1 inference 0 forward 1 autocast 0", "grad 0 inference 0 forward 1 autocast 0",
      "grad 0 inference 1 forward 0 autocast 0", "grad 1 inference 0 forward 1 autocast 1 Half"};
  for (int round = 0; round < 2; round++, disturb())
    for (int i = 0; i < 4; i++) {
      char found[256], state[256];
      snprintf(found, sizeof found, "%s", outside());
      atb_set_thread_modes(modes[i]);
      state_in_a_call(state);
      REQUIRE(strstr(state, inside[i]) && !strcmp(found, outside()));
      OK(atb_call_operator(NULL, "probes::disturb", VALUES(atb_bool_value(false)), NULL));
      REQUIRE(!strcmp(found, outside()));
      FAILS(atb_call_operator(NULL, "probes::disturb", VALUES(atb_bool_value(true)), NULL), RUNTIME,
            "as asked");
      REQUIRE(!strcmp(found, outside()));
    }
  return NULL;
}

void checks(void) {
  enums_and_numbers();
  lists_as_indices();
  OK(atb_load_library(fixture("libmyops.so")));
  pthread_t thread;
  pthread_create(&thread, NULL, thread_state, dlopen(fixture("libmyops.so"), RTLD_NOW));
  pthread_join(thread, NULL);
}
