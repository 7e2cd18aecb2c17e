// The benchmark program. tests/benchmarks/README.md has its requests and answers.
#include "bench.h"

#include <inttypes.h>
#include <time.h>

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

int main(int argc, char **argv) {
  ATB_CHECK(atb_set_num_threads(1));
  if (argc < 3)
    set_up_calls();
  for (char line[64]; fgets(line, sizeof line, stdin); fflush(stdout)) {
    char *space = line + strcspn(line, " ");
    int64_t count = strtoll(space, NULL, 10), start = now();
    *space = '\0';
    bool is_known = argc < 3 ? run_calls(line, count) : run_model(line, count, argv[2]);
    printf("%" PRId64 "\n", is_known ? now() - start : -1);
  }
  return 0;
}
