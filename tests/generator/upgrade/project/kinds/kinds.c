// Callers of each operator of kinds.txt, as it was. One line is one call.
#include <atenbind.h>

void kinds(atb_tensor x, atb_tensor *r, int64_t n, double f, atb_tensor_list list) {
  atb_optional_int i = {.value = n};
  atb_k_symbolic(r, x, n);
  atb_k_renamed_result(r, r, x);
  atb_k_named_results(r, r, x);
  atb_k_swapped_results(r, r, x);
  atb_k_extra_result(r, x);
  atb_k_optional_result(r, x);
  atb_k_swapped_ints(r, x, n, n);
  atb_k_swapped_defaults(r, x, &(atb_k_swapped_defaults_options){.a = i, .b = i});
  atb_k_late_self(r, n, x);
  atb_k_optional_tensor(r, x, x);
  atb_k_optional_int(r, x, n);
  atb_k_optional_list(r, x, list);
  atb_k_needed_tensor(r, x, 0);
  atb_k_renamed_tensor(r, x, x);
  atb_k_renamed_int(r, x, n);
  atb_k_renamed_default(r, x, &(atb_k_renamed_default_options){.n = i});
  atb_k_keyword_tensor(r, x, x);
  atb_k_first_default(r, x);
  atb_k_last_default(r, x, &(atb_k_last_default_options){.n = i});
  atb_k_early_default(r, x, &(atb_k_early_default_options){.n = i});
  atb_k_other_default(r, x, 0);
  atb_k_gains_default(r, x, n);
  atb_k_lost_argument(r, x, &(atb_k_lost_argument_options){.n = i});
  atb_k_new_required(r, x);
  atb_k_int_to_scalar(r, x, n);
  atb_k_int_to_float(r, x, n);
  atb_k_float_to_int(r, x, f);
  atb_k_tensor_to_scalar(r, x, x);
  atb_k_gone(r, x);
  atb_k_elder_old(r, x, n);
  atb_k_richer_old(r, x, n, 0);
  atb_k_heir_old(r, x, n);
  atb_k_owner(r, x, 0);
}
