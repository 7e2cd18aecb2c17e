// What a program sees of a shim that was generated for a later libtorch than it runs on. It reads
// operators' names, one a line, and prints those that are not available.
#include <atenbind.h>
#include <stdio.h>
#include <stdlib.h>

static const char *release;
static int failures;

static void expect(bool holds, const char *what) {
  if (!holds)
    fprintf(stderr, "on libtorch %s, it is not so that %s\n", release, what);
  failures += !holds;
}

#define EXPECT(condition) expect(condition, #condition)

static bool since(int minor) {
  return strtol(strchr(release, '.') + 1, NULL, 10) >= minor;
}

// From the release 2.`minor` on the call works. Before, its error names `subject` and both
// releases.
static bool works_since(int minor, const char *subject, atb_error *error) {
  bool right = since(minor)
                   ? !error
                   : error && strstr(error->message, subject) && strstr(error->message, release) &&
                         strstr(error->message, ATB_LIBTORCH_VERSION);
  if (error && !right)
    fprintf(stderr, "%s\n", error->message);
  atb_error_free(error);
  return right;
}

static bool is_available(const char *name) {
  bool answer = false;
  EXPECT(!atb_is_operator_available(&answer, name));
  return answer;
}

// These are operators only in later releases, and every binding's runtime needs them.
static void check_fallbacks(atb_tensor x) {
  int64_t number = 0;
  bool flag = true;
  atb_tensor row = 0, turned = 0;
  EXPECT(!atb_dim(&number, x) && number == 3);
  EXPECT(!atb_numel(&number, x) && number == 6);
  EXPECT(!atb_select(&row, x, 1, 1) && !atb_storage_offset(&number, row) && number == 3);
  EXPECT(!atb_transpose(&turned, x, 1, 2) && !atb_is_contiguous(&flag, turned) && !flag);
}

// Attention over equal values gives those values back.
static void check_later_argument(atb_tensor x) {
  atb_scaled_dot_product_attention_options options = {.enable_gqa = ATB_SOME(false)};
  atb_tensor y = 0;
  bool close = false;
  EXPECT(!atb_scaled_dot_product_attention(&y, x, x, x, &options));
  EXPECT(!atb_allclose(&close, x, y, NULL) && close);
  options.enable_gqa.value = true;
  EXPECT(works_since(5, "enable_gqa", atb_scaled_dot_product_attention(NULL, x, x, x, &options)));
}

static atb_error *make_empty(atb_scalar_type dtype) {
  return atb_empty(NULL, ATB_INT_LIST(1), &(atb_empty_options){.dtype = ATB_SOME(dtype)});
}

int main(void) {
  atb_tensor x = 0;
  bool flag = false;
  if (atb_libtorch_version(&release) || atb_ones(&x, ATB_INT_LIST(1, 2, 3), NULL))
    return 1;
  check_fallbacks(x);
  check_later_argument(x);
  EXPECT(works_since(4, "rms_norm", atb_rms_norm(NULL, x, ATB_INT_LIST(3), NULL)));
  EXPECT(works_since(3, "enum", make_empty(ATB_DTYPE_UINT16)));
  EXPECT(works_since(7, "enum", make_empty(ATB_DTYPE_FLOAT8_E8M0FNU)));
  EXPECT(works_since(3, "is_maia", atb_is_maia(NULL, x)));
  EXPECT(works_since(7, "has_kleidiai", atb_has_kleidiai(NULL)));
  EXPECT(!atb_is_cpu(&flag, x) && flag);
  EXPECT(is_available("softmax") && is_available("aten::relu.default") && is_available("dim"));
  EXPECT(is_available("is_maia") == since(3) && !is_available("no_such") && !is_available(""));
  for (char name[256]; fgets(name, sizeof name, stdin);) {
    name[strcspn(name, "\n")] = '\0';
    if (!is_available(name))
      printf("REFUSED %s\n", name);
  }
  return failures != 0;
}
