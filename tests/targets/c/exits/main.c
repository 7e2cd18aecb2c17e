// Returns 7 from main while workers are inside operators. The main thread never calls the shim.
//
// usage: exits FIXTURES short|long|joined|elsewhere. With `joined`, an exit handler waits for the
// workers. With `elsewhere`, yet another thread calls exit().
#include <atenbind.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { WORKERS = 4 };

static char model_path[4096];
static const char *manner;
static pthread_t workers[WORKERS];
static atomic_int started, stop;

static void must(atb_error *error) {
  if (error) {
    fprintf(stderr, "%s\n", error->message);
    _exit(1);
  }
}

static void *work(void *is_first) {
  atb_script_module model;
  atb_tensor x, image, kernel;
  must(atb_load_script_module(&model, model_path, NULL));
  must(atb_ones(&image, ATB_INT_LIST(2, 8, 32, 32), NULL));
  must(atb_ones(&kernel, ATB_INT_LIST(8, 8, 3, 3), NULL));
  if (is_first && !strcmp(manner, "long")) {
    must(atb_ones(&x, ATB_INT_LIST(1), NULL));
    must(atb_expand(&x, x, ATB_INT_LIST(INT64_C(1) << 48), NULL));
    started++;
    must(atb_sum(NULL, x, NULL));
  }
  for (int round = 0; !stop; round++) {
    atb_scope scope = atb_scope_begin();
    must(atb_randn(&x, ATB_INT_LIST(1, 8), NULL));
    atb_value input = atb_handle_value(x);
    must(atb_script_module_run(NULL, model, (atb_any_list){&input, 1}, NULL));
    must(atb_conv2d(NULL, image, kernel, NULL));
    atb_scope_end(scope);
    started += round == 3;
  }
  return NULL;
}

static void as_it_ends(void) {
  if (!strcmp(manner, "joined")) {
    stop = true;
    for (int i = 0; i < WORKERS; i++)
      pthread_join(workers[i], NULL);
  }
  printf("ended"); // left in the buffer
}

static void *leave(void *unused) {
  (void)unused;
  exit(7);
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  snprintf(model_path, sizeof model_path, "%s/mlp.pt", argv[1]);
  manner = argv[2];
  if (strcmp(manner, "joined") != 0)
    atexit(as_it_ends);
  for (int i = 0; i < WORKERS; i++)
    pthread_create(&workers[i], NULL, work, i ? NULL : &started);
  while (started < WORKERS)
    usleep(1000);
  if (!strcmp(manner, "joined"))
    atexit(as_it_ends);
  pthread_t other;
  if (!strcmp(manner, "elsewhere") && pthread_create(&other, NULL, leave, NULL) == 0)
    pause();
  return 7;
}
