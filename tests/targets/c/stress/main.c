// usage: stress SEED FOLDER. tests/bindings/test_stress.py describes it.
#include <atenbind/everyday.h>

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { WIDTH = 128, ROUNDS = 60, STEPS = 40, BRANCHES = 4, LONGEST_WAIT_SECONDS = 20 };

typedef struct Task {
  void (*run)(struct Task *);
  int number;
  unsigned random;
  char path[4096];
  pthread_t thread;
} Task;

static const char *folder;
static atb_module served, versions[3], untrained;
static atb_tensor tokens, batch;
static atomic_bool is_over;

static void require(bool condition, const char *problem) {
  if (!condition) {
    fprintf(stderr, "%s\n", problem);
    _exit(1);
  }
}

// Also pauses for a moment.
static int choose(Task *task, int count) {
  usleep(rand_r(&task->random) % 300);
  return rand_r(&task->random) % count;
}

static const char *file(Task *task, const char *name, int number) {
  snprintf(task->path, sizeof task->path, "%s/%s%d.pt", folder, name, number);
  return task->path;
}

static atb_module new_version(int version) {
  atb_module table = ATB_NEW(atb_nn_embedding, 1, WIDTH, NULL);
  atb_module head =
      ATB_NEW(atb_nn_linear, WIDTH, WIDTH, &(atb_nn_linear_options){.bias = ATB_SOME(false)});
  ATB_CHECK(atb_nn_init_constant(ATB_NEW(atb_nn_module_parameter, table, "weight"), version));
  ATB_CHECK(atb_nn_init_constant(ATB_NEW(atb_nn_module_parameter, head, "weight"), version));
  return ATB_NEW(atb_nn_sequential, ATB_MODULE_LIST(table, head));
}

// Requires every element to be the same multiple of `unit`, out of the three.
static void require_one_of(atb_tensor x, double unit, double one, double two, double three) {
  double least = ATB_GET(atb_scalar, atb_item, ATB_NEW(atb_min, x)).real / unit;
  double most = ATB_GET(atb_scalar, atb_item, ATB_NEW(atb_max, x)).real / unit;
  require(least == most && (least == one || least == two || least == three), "versions are mixed");
}

static void ask(atb_module model) {
  atb_modes before = atb_no_grad_begin();
  atb_tensor answer = ATB_NEW(atb_nn_module_forward, model, tokens);
  atb_no_grad_end(before);
  require(!ATB_GET(bool, atb_requires_grad, answer), "an answer has a graph");
  require_one_of(answer, WIDTH, 1, 4, 9);
}

static void serve(Task *task) {
  (void)task;
  ask(served);
}

static atb_error *look(void *data, atb_tensor gradient) {
  (void)data;
  return atb_gradient_hook_reply(gradient);
}

static void hook(Task *task) {
  atb_tensor table = ATB_NEW(atb_nn_module_parameter, served, "0.weight");
  atb_hook added = ATB_NEW(atb_register_hook, table, (atb_gradient_hook){look, NULL, NULL});
  atb_tensor loss = ATB_NEW(atb_sum, ATB_NEW(atb_nn_module_forward, served, tokens), NULL);
  choose(task, 1);
  atb_tensor_list gradients;
  atb_error *error =
      atb_autograd_grad(&gradients, ATB_TENSOR_LIST(loss), ATB_TENSOR_LIST(table), NULL);
  if (error)
    require(error->kind == ATB_KIND_RUNTIME, error->message);
  else
    require_one_of(gradients.items[0], WIDTH * WIDTH, 1, 2, 3);
  atb_error_free(error);
  atb_memory_free(gradients.items);
  ATB_CHECK(atb_hook_remove(added));
}

static void require_prompt(time_t start) {
  require(time(NULL) - start < LONGEST_WAIT_SECONDS, "a writer has waited too long");
}

static void reload(Task *task) {
  int version = choose(task, 3), from_file = choose(task, 2);
  atb_value state = ATB_GET(atb_value, atb_nn_module_state_dict, versions[version]);
  time_t start = time(NULL);
  ATB_CHECK(from_file ? atb_nn_module_load(served, file(task, "version", version))
                      : atb_nn_module_load_state_dict(NULL, NULL, served, state, NULL));
  require_prompt(start);
  atb_value_free(&state);
}

static void move(Task *task) {
  atb_scalar_type dtype = choose(task, 2) ? ATB_DTYPE_FLOAT32 : ATB_DTYPE_FLOAT64;
  time_t start = time(NULL);
  ATB_CHECK(atb_nn_module_to_dtype(served, dtype));
  require_prompt(start);
}

static void save(Task *task) {
  atb_module copy = ATB_NEW(atb_nn_module_deep_copy, served);
  ask(copy);
  ATB_CHECK(atb_nn_module_save(served, file(task, "saved", 0)));
  ATB_CHECK(atb_nn_module_load(copy, task->path));
  ask(copy);
}

static void collect(Task *task) {
  choose(task, 1);
  atb_collect();
  ATB_CHECK(atb_empty_cache(ATB_DEVICE_CPU));
}

typedef struct {
  atb_module layer;
  atb_tensor input, output;
} Branch;

static void *run_branch(void *given) {
  Branch *branch = given;
  branch->output = ATB_NEW(atb_nn_module_forward, branch->layer, branch->input);
  return NULL;
}

// A C task changes thread by handing a piece of its work to a new one.
static atb_tensor forward(Task *task, atb_module model, int child, atb_tensor input) {
  Branch branch = {ATB_NEW(atb_nn_module_child_at, model, child), input, 0};
  pthread_t other;
  if (choose(task, 2))
    run_branch(&branch);
  else
    require(!pthread_create(&other, NULL, run_branch, &branch) && !pthread_join(other, NULL),
            "no thread");
  return branch.output;
}

static void train(Task *task) {
  atb_module model = ATB_NEW(atb_nn_module_deep_copy, untrained);
  atb_tensor_list parameters = ATB_GET(atb_tensor_list, atb_nn_module_parameters, model, NULL);
  atb_optimizer adam = ATB_NEW(atb_optim_adam, parameters, NULL);
  atb_scheduler schedule = ATB_NEW(atb_lr_scheduler_exponential_lr, adam, 0.95, NULL);
  for (int step = 0; step < STEPS; step++) {
    ATB_CHECK(atb_optim_optimizer_zero_grad(adam, NULL));
    atb_tensor trunk = forward(task, model, 0, batch), branches[BRANCHES];
    for (int i = 0; i < BRANCHES; i++)
      branches[i] = forward(task, model, i + 1, trunk);
    atb_tensor all = ATB_NEW(atb_stack, (atb_tensor_list){branches, BRANCHES}, NULL);
    ATB_CHECK(atb_backward(ATB_NEW(atb_sum, ATB_NEW(atb_square, all), NULL), NULL));
    ATB_CHECK(atb_optim_optimizer_step(adam));
    ATB_CHECK(atb_lr_scheduler_scheduler_step(schedule));
    atb_free_many(branches, BRANCHES);
    atb_free(trunk);
  }
  ATB_CHECK(atb_nn_module_save(model, file(task, "trained", task->number)));
  atb_memory_free(parameters.items);
}

static void *repeat(void *given) {
  Task *task = given;
  int rounds = task->run == train ? 1 : ROUNDS;
  while (task->run == serve ? !is_over : rounds-- > 0) {
    atb_scope scope = atb_scope_begin();
    task->run(task);
    atb_scope_end(scope);
  }
  return NULL;
}

int main(int argc, char **argv) {
  static Task tasks[] = {{.run = train},  {.run = train}, {.run = hook}, {.run = hook},
                         {.run = reload}, {.run = move},  {.run = save}, {.run = collect},
                         {.run = serve},  {.run = serve}, {.run = serve}};
  const int count = sizeof tasks / sizeof *tasks;
  require(argc == 3, "usage: stress SEED FOLDER");
  unsigned seed = strtoul(argv[1], NULL, 10);
  folder = argv[2];

  ATB_CHECK(atb_manual_seed(seed));
  atb_module layers[1 + BRANCHES];
  for (int i = 0; i <= BRANCHES; i++)
    layers[i] = ATB_NEW(atb_nn_linear, 8, 8, NULL);
  untrained = ATB_NEW(atb_nn_sequential, (atb_module_list){layers, 1 + BRANCHES});
  batch = ATB_NEW(atb_randn, ATB_INT_LIST(4, 8), NULL);
  tokens = ATB_NEW(atb_randint, 1, ATB_INT_LIST(WIDTH), NULL);
  served = new_version(1);
  for (int i = 0; i < 3; i++)
    ATB_CHECK(atb_nn_module_save(versions[i] = new_version(i + 1), file(tasks, "version", i)));

  for (int i = 0; i < count; i++) {
    tasks[i].number = i;
    tasks[i].random = seed * count + i;
    require(!pthread_create(&tasks[i].thread, NULL, repeat, &tasks[i]), "no thread");
  }
  for (int i = 0; i < count; i++) {
    is_over = tasks[i].run == serve;
    pthread_join(tasks[i].thread, NULL);
  }
  return 0;
}
