// Takes the place of render_parallel.c on Windows, which has no fork().
#include "cli/render_parallel.h"

Outputs render_in_parallel(Context *context, ChosenTargets chosen, const Api *api) {
  (void)context, (void)chosen, (void)api;
  return (Outputs){0};
}
