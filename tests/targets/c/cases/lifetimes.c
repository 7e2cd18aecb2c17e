#include "cases.h"

#include <pthread.h>
#include <stdio.h>

typedef struct {
  pthread_t thread;
  int number;
  atb_tensor shared;
  atb_scope scope;
} Worker;

static void run_workers(int count, void *(*work)(void *), atb_tensor shared) {
  Worker workers[64];
  for (int i = 0; i < count; i++) {
    workers[i] = (Worker){.number = i, .shared = shared, .scope = atb_thread_scope()};
    pthread_create(&workers[i].thread, NULL, work, &workers[i]);
  }
  for (int i = 0; i < count; i++)
    pthread_join(workers[i].thread, NULL);
}

// All the workers share one scope, and every other one has no autograd.
static void *mix_calls(void *argument) {
  const Worker *worker = argument;
  char phrase[32];
  snprintf(phrase, sizeof phrase, "index %d ", 100 + worker->number);
  atb_set_thread_scope(worker->scope);
  atb_set_thread_modes(atb_modes_with_grad(0, worker->number % 2));
  for (int round = 0; round < 50; round++) {
    atb_tensor t;
    bool records;
    FAILS(atb_select(&t, worker->shared, 0, 100 + worker->number), INDEX, phrase);
    OK(atb_relu(&t, worker->shared));
    OK(atb_requires_grad(&records, t));
    REQUIRE(records == worker->number % 2);
  }
  return NULL;
}

void threads(void) {
  atb_tensor x = ONES(2);
  OK(atb_set_requires_grad(x, NULL));
  run_workers(64, mix_calls, x);
}

static uint64_t flags_after(uint64_t function, const atb_value *arguments) {
  atb_value result;
  atb_frame frame = {function, .arguments = arguments, .results = &result, .flags = ATB_USE_THREAD};
  atb_error_free(atb_call(&frame));
  return frame.flags;
}

// The ids of `empty.memory_format`, `rand`, `alias` and `neg`, which `atenbind ir` gives.
static const uint64_t EMPTY = 0xc278f2e87ace360a, RAND = 0x51f3f0d3cd16b778,
                      ALIAS = 0x21e683db7b9d9d55, NEG = 0x113ea80944ed00af;

static void collection_requests(void) {
  int64_t huge = INT64_C(1) << 45, four_megabytes = 1 << 20;
  atb_value arguments[6] = {atb_data_value(ATB_INTS, &huge, 1)};
  REQUIRE(flags_after(EMPTY, arguments) & ATB_RETRY);
  REQUIRE(flags_after(RAND, arguments) & ATB_RETRY);

  atb_collected();
  arguments[0].data = &four_megabytes;
  int copies = 1;
  while (copies < 1000 && !(flags_after(EMPTY, arguments) & ATB_COLLECT))
    copies++;
  REQUIRE(copies > 32 && copies <= 65);
  REQUIRE((flags_after(EMPTY, arguments) & (ATB_COLLECT | ATB_WAIT)) == ATB_WAIT);
  arguments[0] = atb_handle_value(ONES(four_megabytes));
  for (int views = 0; views < 1000; views++)
    REQUIRE(flags_after(ALIAS, arguments) == (ATB_USE_THREAD | ATB_SCOPED));
}

static bool is_declined(uint64_t function, atb_value first) {
  atb_value result, arguments[6] = {first};
  int64_t before = live_handles();
  atb_frame frame = {function, .arguments = arguments, .results = &result,
                     .flags = ATB_USE_THREAD | ATB_MAY_DECLINE};
  OK(atb_call(&frame));
  REQUIRE(live_handles() == before + !(frame.flags & ATB_DECLINED));
  return frame.flags & ATB_DECLINED;
}

static void heavy_calls(void) {
  int64_t small[] = {8, 8}, large[] = {1000, 1000};
  REQUIRE(!is_declined(EMPTY, atb_data_value(ATB_INTS, small, 2)));
  REQUIRE(is_declined(EMPTY, atb_data_value(ATB_INTS, large, 2)));
  atb_tensor row, x = ONES(1000, 1000);
  OK(atb_select(&row, x, 0, 0));
  REQUIRE(is_declined(NEG, atb_handle_value(x)) && !is_declined(NEG, atb_handle_value(row)));
  REQUIRE(!is_declined(ALIAS, atb_handle_value(x)));

  int64_t before = live_handles();
  atb_tensor small_one = ONES(1);
  REQUIRE(atb_free_if_quick(small_one) && !atb_free_if_quick(x) && live_handles() == before);
  atb_free_later(x);
  REQUIRE(live_handles() == before - 1);
}

void lifetimes(void) {
  atb_tensor x = ONES(3), t;
  OK(atb_add_scalar_in_place(x, atb_int_value(1), NULL));
  REQUIRE(live_handles() == 1);

  atb_scope outer = atb_thread_scope(), inner = atb_scope_begin();
  atb_tensor kept = ONES(1), dropped = ONES(1), own = ONES(1);
  REQUIRE(!atb_scope_keep(inner, kept) && !atb_scope_keep(inner, x) && atb_unscope(own));
  atb_scope_end(inner);
  REQUIRE(atb_thread_scope() == outer && live_handles() == 3 && !atb_scope_close(inner));
  FAILS(atb_relu(&t, dropped), HANDLE, "freed");
  REQUIRE(atb_scope_keep(outer, kept) && atb_free(kept) && atb_free(own));

  // AddressSanitizer reports what these leak.
  for (int round = 0; round < 20000; round++) {
    OK(atb_add(&t, x, x, NULL));
    atb_free(t);
    FAILS(atb_select(&t, x, 0, 9), INDEX, "index 9");
  }
  REQUIRE(live_handles() == 1);
  collection_requests();
  heavy_calls();
}
