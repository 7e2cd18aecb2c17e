#include <atenbind.h>

int main(void) {
  atb_tensor product;
  atb_ger(&product, 0, 0); // refused
  return ATB_DTYPE_QINT8;  // refused
}
