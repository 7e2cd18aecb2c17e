// A program for libtorch 2.10.0. It once called atb_qr here, and a comment is no call.
#include <atenbind.h>

const char *solve(atb_tensor x, atb_tensor *q, atb_tensor *r) {
  atb_matmul(r, x, x);
  atb_cholesky(r, x, 0);
  atb_linalg_cholesky(r, x, 0);
  atb_qr(q, r, x, 0);
  atb_softmax(r, x, 0, 0);
  atb_softmax_dimname(r, x, "rows", 0);
  return "atb_cholesky";
}
