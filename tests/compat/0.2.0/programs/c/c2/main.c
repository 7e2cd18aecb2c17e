#include <atenbind.h>
#include <stdio.h>

int main(void) {
  atb_scope scope = atb_scope_begin();
  atb_tensor x, rows;
  const char *text = NULL;
  atb_error *error = atb_ones(&x, ATB_INT_LIST(2, 3), NULL);
  if (!error)
    error = atb_cumsum(&rows, x, 1, &(atb_cumsum_options){.dtype = ATB_SOME(ATB_DTYPE_INT64)});
  if (!error)
    error = atb_to_text(&text, rows, NULL);
  puts(error ? error->message : text);
  atb_memory_free(text);
  atb_error_free(error);
  atb_scope_end(scope);
  return 0;
}
