// Three small PyTorch programs in C. Their originals are in tests/bindings/tour.
#include "basics.h"

#include <atenbind/everyday.h>

int main(void) {
  ATB_CHECK(atb_init(ATB_ABI_VERSION, ATB_LIBTORCH_VERSION));
  atb_scope scope = atb_scope_begin();
  fit();
  classify();
  cluster();
  atb_scope_end(scope);
  return 0;
}
