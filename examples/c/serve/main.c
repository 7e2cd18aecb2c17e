// Serves sentence embeddings to 32 workers at once. Every fourth sends a text that is too long.
// docs/models.md shows how Python exports the model.
//
//   serve encoder.pt2
#include <atenbind/everyday.h>

#include <pthread.h>

enum { WORKERS = 32, LONGEST = 1024 };

static atb_exported_model model;

// Fills `embedding`, which has room for LONGEST numbers.
static atb_error *embed(int64_t *tokens, int64_t length, float *embedding, int64_t *width) {
  atb_scope scope = atb_scope_begin();
  atb_modes before = atb_no_grad_begin();
  atb_bytes data = {tokens, length * (int64_t)sizeof *tokens};
  atb_tensor ids = ATB_NEW(atb_from_host, data, ATB_DTYPE_INT64, ATB_INT_LIST(1, length));
  atb_tensor_list outputs;
  atb_error *error = atb_exported_model_run(
      &outputs, model, ATB_TENSOR_LIST(ids, ATB_NEW(atb_ones_like, ids, NULL)));
  if (!error) {
    *width = ATB_GET(int64_t, atb_numel, outputs.items[0]);
    error = atb_copy_to_host(outputs.items[0], ATB_DTYPE_FLOAT32,
                             (atb_bytes){embedding, LONGEST * sizeof *embedding});
  }
  atb_memory_free(outputs.items);
  atb_no_grad_end(before);
  atb_scope_end(scope);
  return error;
}

static void *work(void *number) {
  int worker = *(int *)number;
  int64_t tokens[LONGEST], length = worker % 4 == 3 ? 600 + worker : 3 + worker, width = 0;
  for (int i = 0; i < length; i++) // stands in for a tokenizer
    tokens[i] = 1000 + 7 * worker + i;
  float embedding[LONGEST];
  atb_error *error = embed(tokens, length, embedding, &width);
  flockfile(stdout);
  printf("worker %d:", worker);
  if (error)
    printf(" error: %s", error->message);
  for (int i = 0; !error && i < width; i++)
    printf(" %.9g", embedding[i]);
  puts("");
  funlockfile(stdout);
  atb_error_free(error);
  return NULL;
}

int main(int argc, char **argv) {
  if (argc != 2)
    return fputs("usage: serve MODEL.pt2\n", stderr), 2;
  model = ATB_NEW(atb_load_exported_model, argv[1], NULL);
  pthread_t threads[WORKERS];
  int numbers[WORKERS];
  for (int i = 0; i < WORKERS; i++) {
    numbers[i] = i;
    if (pthread_create(&threads[i], NULL, work, &numbers[i]))
      return 1;
  }
  for (int i = 0; i < WORKERS; i++)
    pthread_join(threads[i], NULL);
  atb_free(model);
  return 0;
}
