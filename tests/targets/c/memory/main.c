// The allocator, the budget and fork(). Each case needs a process of its own.
//
// usage: memory LIBRARY CASE, where LIBRARY has tests/bindings/extension/probes.cpp
#include <atenbind.h>

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE(condition) require(condition, #condition, __LINE__)
#define OK(call) REQUIRE(succeeds(call))

static const int64_t MB = 1 << 20;
static const atb_device CPU = {ATB_DEVICE_CPU, -1};
static void *probes;

static void require(bool condition, const char *text, int line) {
  if (!condition) {
    printf("line %d: %s\n", line, text);
    exit(1);
  }
}

static bool succeeds(atb_error *error) {
  return !error || puts(error->message) < 0;
}

static int64_t resident(void) {
  char line[256] = "";
  FILE *file = fopen("/proc/self/statm", "r");
  REQUIRE(file && fgets(line, sizeof line, file) && fclose(file) == 0);
  return strtoll(strchr(line, ' '), NULL, 10) * sysconf(_SC_PAGESIZE);
}

static int64_t allocated(void) {
  int64_t bytes;
  OK(atb_memory_stats(&bytes, NULL, NULL, NULL, CPU));
  return bytes;
}

static atb_tensor of_bytes(int64_t bytes) {
  atb_tensor t;
  OK(atb_ones(&t, ATB_INT_LIST(bytes / 4), NULL));
  return t;
}

static void counts(void) {
  atb_tensor y, x = of_bytes(40 * MB);
  atb_tensor small = of_bytes(400), view;
  OK(atb_alias(&view, x));
  REQUIRE(allocated() == 40 * MB + 400);
  OK(atb_set_requires_grad(x, NULL));
  atb_scope scope = atb_scope_begin();
  OK(atb_exp(&y, x));
  OK(atb_sum(&y, y, NULL));
  atb_unscope(y);
  atb_scope_end(scope);
  REQUIRE(allocated() == 80 * MB + 404); // only the graph holds the exponentials
  REQUIRE(atb_free(y) && atb_free(x) && atb_free(view) && atb_free(small) && allocated() == 0);
  int64_t peak, reserved;
  OK(atb_empty_cache(ATB_DEVICE_CPU));
  OK(atb_memory_stats(NULL, &peak, &reserved, NULL, CPU));
  REQUIRE(peak >= 80 * MB && peak < 81 * MB && reserved == 0);
}

static void use_and_free(int count, int64_t bytes) {
  atb_scope scope = atb_scope_begin();
  for (int i = 0; i < count; i++)
    of_bytes(bytes);
  atb_unscope(of_bytes(4)); // a survivor, which would pin a heap
  atb_scope_end(scope);
}

static void gives_back(void) {
  use_and_free(1, MB);
  int64_t before = resident();
  use_and_free(100, 3 * MB);
  OK(atb_empty_cache(ATB_DEVICE_CPU));
  REQUIRE(resident() - before < 16 * MB);
  use_and_free(100, 3 * MB);
  use_and_free(10000, 20000);
  for (int waited = 0; waited < 600 && resident() - before >= 32 * MB; waited++)
    usleep(100000);
  REQUIRE(resident() - before < 32 * MB);
}

// As a key-value cache does, each size is a little larger than any that was freed.
static void sizes_that_grow(void) {
  atb_tensor state = of_bytes(MB);
  int64_t before = resident();
  for (int64_t size = MB; size < 40 * MB; size += MB / 8) {
    atb_tensor next = of_bytes(size);
    atb_free(state);
    state = next;
    REQUIRE(resident() - before < 2 * size + 48 * MB);
  }
}

// Memory from before the shim loaded is freed through its allocator, as oneDNN would.
static void raw_memory(void) {
  void *(*allocate)(size_t) = dlsym(probes, "probe_raw_allocate");
  void (*release)(void *) = dlsym(probes, "probe_raw_free");
  void *early = allocate(100);
  REQUIRE(allocated() == 0);
  void *late = allocate(100);
  REQUIRE(allocated() == 100 && (uintptr_t)late % 64 == 0);
  release(early);
  release(late);
  REQUIRE(allocated() == 0);
}

static void has_no_figures(void) {
  atb_free(of_bytes(MB));
  atb_error *error = atb_memory_stats(NULL, NULL, NULL, NULL, CPU);
  REQUIRE(error && error->kind == ATB_KIND_NOT_IMPLEMENTED);
}

static void own_allocator(void) {
  ((void (*)(void))dlsym(probes, "probe_install_allocator"))();
  has_no_figures();
  REQUIRE(((bool (*)(void))dlsym(probes, "probe_allocator_stays"))());
}

static void turned_off(void) {
  setenv("ATENBIND_ALLOCATOR", "off", 1);
  has_no_figures();
}

// How many calls of an operator, whose results are all kept, pass before one is told to collect.
static int calls_until_collection(const char *name, atb_value argument) {
  const uint64_t call_operator = 0x5f2dc6303b77da5a;
  atb_value results,
      arguments[3] = {atb_string_value(name), atb_data_value(ATB_LIST, &argument, 1)};
  for (int calls = 1; calls < 1000; calls++) {
    atb_frame frame = {call_operator, .arguments = arguments, .results = &results};
    OK(atb_call(&frame));
    if (frame.flags & ATB_COLLECT)
      return calls;
  }
  return 0;
}

static void budget(void) {
  int64_t bytes;
  atb_value x = atb_handle_value(of_bytes(4 * MB));
  OK(atb_set_memory_budget(30 * MB));
  OK(atb_memory_budget(&bytes));
  atb_collected();
  REQUIRE(bytes == 30 * MB && calls_until_collection("neg", x) == 8);
  OK(atb_set_memory_budget(0));
  OK(atb_memory_budget(&bytes));
  REQUIRE(bytes != 30 * MB && bytes > 0);
}

static int count_mappings(void) {
  FILE *file = fopen("/proc/self/maps", "r");
  int lines = 0;
  for (int letter; (letter = getc(file)) != EOF;)
    lines += letter == '\n';
  REQUIRE(fclose(file) == 0);
  return lines;
}

// The system allows only some 65,000 mappings, and a hole between two tensors would be one more.
static void holes(void) {
  static atb_tensor all[20000];
  atb_free(of_bytes(MB));
  int before = count_mappings();
  for (int i = 0; i < 20000; i++)
    OK(atb_empty(&all[i], ATB_INT_LIST(40000), NULL));
  for (int i = 0; i < 20000; i += 2)
    atb_free(all[i]);
  OK(atb_empty_cache(ATB_DEVICE_CPU));
  REQUIRE(count_mappings() - before < 200);
}

static atb_module shared_layer;

static void use_everything(void) {
  atb_scope scope = atb_scope_begin();
  atb_tensor x, y;
  OK(atb_randn(&x, ATB_INT_LIST(1024, 64), NULL));
  OK(atb_nn_module_forward(&y, shared_layer, x));
  OK(atb_nn_module_to_dtype(shared_layer, ATB_DTYPE_FLOAT32));
  OK(atb_nn_module_set_parameter(NULL, shared_layer, "bias", of_bytes(256), NULL));
  atb_scope_end(scope);
}

static void *keep_busy(void *only_scopes) {
  for (;;)
    only_scopes ? atb_scope_end(atb_scope_begin()) : use_everything();
  return NULL;
}

static void forks(void) {
  pthread_t threads[2];
  OK(atb_nn_linear(&shared_layer, 64, 64, NULL));
  use_everything();
  REQUIRE(!pthread_create(&threads[0], NULL, keep_busy, NULL));
  REQUIRE(!pthread_create(&threads[1], NULL, keep_busy, threads));
  for (int round = 0, status; round < 400; round++) {
    pid_t child = fork();
    if (child == 0) {
      alarm(60);
      use_everything();
      _exit(0);
    }
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
  }
}

static void print_budget(void) {
  int64_t bytes;
  OK(atb_memory_budget(&bytes));
  printf("%lld MB\n", (long long)(bytes / MB));
}

#define CASE(name)                                                                                 \
  { #name, name }

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*run)(void);
  } cases[] = {CASE(counts),        CASE(gives_back),  CASE(sizes_that_grow), CASE(raw_memory),
               CASE(own_allocator), CASE(turned_off),  CASE(budget),          CASE(holes),
               CASE(forks),         CASE(print_budget)};
  REQUIRE(argc == 3 && (probes = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL)));
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    if (!strcmp(cases[i].name, argv[2])) {
      cases[i].run();
      return 0;
    }
  return 2;
}
