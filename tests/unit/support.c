#include "support.h"

#include "read/snapshot.h"

#include <ftw.h>
#include <unistd.h>

Context *context;
Arena *arena;

static Context storage;
static char *messages, folder[64];
static size_t length, taken;

int set_up(void **state) {
  (void)state;
  taken = 0;
  FILE *stream = open_memstream(&messages, &length);
  storage = context_open(stream, stream, SOURCE_ROOT);
  context = &storage;
  arena = storage.arena;
  snprintf(folder, sizeof folder, "/tmp/atenbind-test-XXXXXX");
  return !mkdtemp(folder) || chdir(folder);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

int tear_down(void **state) {
  (void)state;
  context_close(context);
  fclose(storage.out);
  free(messages);
  return chdir("/") || nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *take_messages(void) {
  fflush(context->out);
  const char *text = copy_bytes(arena, messages + taken, length - taken);
  taken = length;
  context->errors = 0;
  return text;
}

void check_error(const char *expected, const char *file, int line) {
  int errors = context->errors;
  const char *text = take_messages();
  if (!errors || !strstr(text, expected))
    fail_msg("%s:%d: expected an error with \"%s\", but got: %s", file, line, expected, text);
}

const char *file(const char *path, const char *content) {
  assert_true(write_file(context, path, content));
  return path;
}

Api *api_of(const char *schemas, BuildOptions options) {
  Text text = {.arena = arena};
  text_add(&text, "atenbind-snapshot 1\nversion 1.0.0\n");
  Strings lines = split_lines(arena, schemas);
  EACH (line, lines)
    text_printf(&text, "operator %s\n", *line);
  text_add(&text, "enum DeviceType CPU 0\nenum Layout Strided 0\nenum MemoryFormat Contiguous 0\n"
                  "enum Reduction None 0\nenum Reduction Mean 1\nenum ScalarType Long 4\n"
                  "enum ScalarType Float 6\nquery hasCUDA\npredicate is_cpu\nend\n");
  Decls *decls = parse_snapshot(context, text_string(&text), "test");
  return context->errors ? NULL : build_api(context, decls, options);
}

const Function *function_named(const Api *api, const char *name) {
  assert_non_null(api);
  const Functions lists[] = {api->operators, api->runtime};
  for (size_t i = 0; i < COUNT(lists); i++)
    EACH (function, lists[i])
      if (same((*function)->schema->name, name))
        return *function;
  fail_msg("there is no function %s", name);
  abort();
}
