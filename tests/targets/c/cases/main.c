// What only C can get wrong, and the frames of the ABI. C has no garbage collector, so where the
// other languages collect, these check that the shim asks for it.
//
// usage: FIXTURES=FOLDER cases [PATTERN]
#include "cases.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

static atomic_int wrong;

void require(bool condition, const char *text, const char *file, int line) {
  if (!condition && wrong++ < 20)
    printf("FAILED %s:%d: %s\n", file, line, text);
}

bool fails_with(atb_error *error, int64_t kind, const char *phrase) {
  bool expected = error ? error->kind == kind && strstr(error->message, phrase) : kind < 0;
  if (error && !expected)
    printf("got error %d from %s: %s\n", (int)error->kind, error->function, error->message);
  atb_error_free(error);
  return expected;
}

bool prints(atb_tensor tensor, const char *text) {
  const char *printed;
  if (!fails_with(atb_to_text(&printed, tensor, NULL), -1, ""))
    return false;
  const char *at = printed;
  for (; *at && (*at == *text || (*at == '\n' && *text == ' ')); text++)
    at += *text == ' ' ? strspn(at, " \n") : 1;
  bool equal = !*at && !*text;
  if (!equal)
    printf("got %s\n", printed);
  atb_memory_free(printed);
  return equal;
}

bool has_shape(atb_tensor tensor, atb_int_list shape) {
  atb_int_list got;
  OK(atb_shape(&got, tensor));
  bool equal = got.count == shape.count && !memcmp(got.items, shape.items, 8 * shape.count);
  atb_memory_free(got.items);
  return equal;
}

atb_tensor from_items(void *items, size_t size, size_t item_size, atb_scalar_type dtype) {
  atb_tensor tensor;
  OK(atb_from_host(&tensor, (atb_bytes){items, (int64_t)size}, dtype,
                   ATB_INT_LIST(size / item_size)));
  return tensor;
}

atb_tensor ones(atb_int_list shape) {
  atb_tensor tensor;
  OK(atb_ones(&tensor, shape, NULL));
  return tensor;
}

atb_tensor grid(void) {
  atb_tensor tensor;
  OK(atb_view(&tensor, INTS(0, 1, 2, 3, 4, 5), ATB_INT_LIST(2, 3)));
  return tensor;
}

int64_t live_handles(void) {
  int64_t count;
  OK(atb_live_handles(&count));
  return count;
}

const char *fixture(const char *name) {
  static char path[4096];
  snprintf(path, sizeof path, "%s/%s", getenv("FIXTURES"), name);
  return path;
}

void require_cuda(void) {
  bool available;
  OK(atb_device_available(&available, ATB_DEVICE_CUDA));
  if (!available) {
    puts("there is no CUDA device");
    skip();
  }
}

static void another_release_is_refused(void) {
  FAILS(atb_init(ATB_ABI_VERSION, "1.2.3"), LOAD,
        "libtorch 1.2.3 (ABI 1), but the shim for libtorch " ATB_LIBTORCH_VERSION);
}

typedef struct {
  void (*body)(void);
} Case;

// cmocka's assertions jump, which only the main thread may do, so the checks are counted instead.
static void run_case(void **state) {
  wrong = 0;
  atb_set_thread_scope(0); // a skipped case leaves its own open
  atb_scope scope = atb_scope_begin();
  ((const Case *)*state)->body();
  atb_scope_end(scope);
  assert_int_equal(live_handles(), 0);
  assert_int_equal(wrong, 0);
}

#define CASE(body)                                                                                 \
  {                                                                                                \
#body, run_case, NULL, NULL, &(Case) {                                                         \
      body                                                                                         \
    }                                                                                              \
  }

int main(int argc, char **argv) {
  if (argc > 1)
    cmocka_set_test_filter(argv[1]);
  cmocka_set_skip_filter(getenv("SKIPPED_CASES"));
  if (!fails_with(atb_init(ATB_ABI_VERSION, ATB_LIBTORCH_VERSION), -1, "") ||
      !fails_with(atb_set_num_threads(1), -1, ""))
    return 1;
  const struct CMUnitTest cases[] = {
      CASE(another_release_is_refused),
      CASE(values),
      CASE(failures),
      CASE(errors_of_a_compiled_model),
      CASE(checks),
      CASE(threads),
      CASE(lifetimes),
      CASE(custom_functions),
      CASE(custom_functions_on_cuda),
      CASE(errors_of_callbacks),
      CASE(shared_memory),
  };
  return cmocka_run_group_tests(cases, NULL, NULL) != 0;
}
