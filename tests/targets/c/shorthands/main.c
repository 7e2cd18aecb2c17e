// usage: shorthands CASE. All but the case `sound` must exit with the place of their mistake.
#include <atenbind/everyday.h>

#include <assert.h>

#define HOLDS(type, tensor, ...)                                                                   \
  do {                                                                                             \
    type expected[] = {__VA_ARGS__}, actual[sizeof expected / sizeof(type)];                       \
    ATB_READ(type, &actual, tensor);                                                               \
    for (size_t index = 0; index < sizeof expected / sizeof(type); index++)                        \
      assert(actual[index] == expected[index]);                                                    \
  } while (0)

static atb_error *halve(void *data, atb_tensor gradient) {
  (void)data;
  atb_tensor half;
  atb_error *error = atb_mul_scalar(&half, gradient, atb_float_value(0.5));
  return error ? error : atb_gradient_hook_reply(half);
}

// docs/c.md shows this hook.
static void hooked(void) {
  atb_tensor x = ATB_TENSOR(float, (2), 1, 2);
  ATB_CHECK(atb_set_requires_grad(x, NULL));
  ATB_CHECK(atb_register_hook(NULL, x, (atb_gradient_hook){halve, NULL, NULL}));
  ATB_CHECK(atb_backward(ATB_NEW(atb_sum, x, NULL), NULL));
  HOLDS(float, ATB_NEW(atb_grad, x), 0.5, 0.5);
}

static void sound(atb_tensor x) {
  HOLDS(float, ATB_AT(x, ATB_ELLIPSIS, ATB_SLICE(0, 3, 2)), 1, 3, 4, 6);
  HOLDS(float, ATB_AT(x, ATB_FROM(1), ATB_UNTIL(-1)), 4, 5);
  HOLDS(bool, ATB_TENSOR(bool, (2), true, false), true, false);
  HOLDS(uint8_t, ATB_TENSOR(uint8_t, (1), 255), 255);
  HOLDS(int8_t, ATB_NEW(atb_abs, ATB_TENSOR(int8_t, (1), -7)), 7);
  HOLDS(int16_t, ATB_TENSOR(int16_t, (1, 1), -300), -300);
  HOLDS(int32_t, ATB_TENSOR(int32_t, (1), 70000), 70000);
  assert(ATB_ITEM(double, ATB_TENSOR(double, (1), 0.1)) == 0.1);

  int64_t count = 0;
  HOLDS(int64_t, ATB_TENSOR(int64_t, (1), ++count), 1);
  assert(count == 1);

  atb_modes outer = atb_no_grad_begin(), inner = atb_no_grad_begin();
  bool enabled;
  atb_no_grad_end(inner);
  ATB_CHECK(atb_is_grad_enabled(&enabled));
  assert(!enabled);
  atb_no_grad_end(outer);
  ATB_CHECK(atb_is_grad_enabled(&enabled));
  assert(enabled);
  hooked();
}

int main(int argc, char **argv) {
  const char *name = argv[argc - 1];
  atb_tensor x = ATB_TENSOR(float, (2, 3), 1, 2, 3, 4, 5, 6);
  float floats[2][4];
  double doubles[6];
  if (!strcmp(name, "operator"))
    ATB_NEW(atb_matmul, x, x);
  else if (!strcmp(name, "literal"))
    ATB_TENSOR(float, (2, 2), 1, 2, 3);
  else if (!strcmp(name, "item"))
    ATB_ITEM(float, x);
  else if (!strcmp(name, "array"))
    ATB_READ(float, &floats, x);
  else if (!strcmp(name, "dtype"))
    ATB_READ(double, &doubles, x);
  else
    sound(x);
  return 0;
}
