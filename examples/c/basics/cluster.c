// Finds three clusters of points with k-means.
#include "basics.h"

#include <atenbind/everyday.h>

static int count(atb_tensor mask) {
  return (int)ATB_ITEM(int64_t, ATB_NEW(atb_sum, mask, NULL));
}

void cluster(void) {
  ATB_CHECK(atb_manual_seed(2));
  atb_tensor truth = ATB_TENSOR(float, (3, 2), 0, 0, 4, 4, -4, 3);
  atb_tensor noise = ATB_NEW(atb_randn, ATB_INT_LIST(3, 40, 2), NULL);
  noise = ATB_NEW(atb_mul_scalar, noise, atb_float_value(0.5));
  atb_tensor points = ATB_NEW(atb_add, ATB_NEW(atb_unsqueeze, truth, 1), noise, NULL);
  points = ATB_NEW(atb_view, points, ATB_INT_LIST(-1, 2));
  atb_tensor centres = ATB_TENSOR(float, (3, 2), 1, -1, 2, 2, -1, 2);

  atb_tensor distances, members[3];
  for (int rounds = 1; rounds <= 20; rounds++) {
    distances = ATB_NEW(atb_cdist, points, centres, NULL);
    atb_tensor nearest = ATB_NEW(atb_argmin, distances, &(atb_argmin_options){.dim = ATB_SOME(1)});
    atb_tensor means[3];
    for (int k = 0; k < 3; k++) {
      members[k] = ATB_NEW(atb_eq_scalar, nearest, atb_int_value(k));
      atb_tensor own = ATB_AT(points, atb_handle_value(members[k]));
      means[k] = ATB_NEW(atb_mean_dim, own, ATB_DIMS(0), NULL);
    }
    atb_tensor moved = ATB_NEW(atb_stack, (atb_tensor_list){means, 3}, NULL);
    if (ATB_GET(bool, atb_allclose, moved, centres, NULL)) {
      printf("settled in round %d\n", rounds);
      break;
    }
    centres = moved;
  }

  float found[3][2];
  ATB_READ(float, &found, centres);
  for (int k = 0; k < 3; k++)
    printf("cluster %d: %d points around (%.2f, %.2f)\n", k, count(members[k]), found[k][0],
           found[k][1]);

  atb_tensor least = ATB_NEW(atb_amin, distances, &(atb_amin_options){.dim = ATB_DIMS(1)});
  printf("%d points are further than 1 from their centre\n",
         count(ATB_NEW(atb_gt_scalar, least, atb_int_value(1))));
  atb_assert_close_options roughly = {.rtol = ATB_SOME(0), .atol = ATB_SOME(0.25)};
  ATB_CHECK(atb_assert_close(centres, truth, &roughly));
}
