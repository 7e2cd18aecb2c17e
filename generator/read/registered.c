#include "read/registered.h"

#include "base/files.h"
#include "base/process.h"
#include "base/system.h"
#include "read/inspect.h"

#include <errno.h>
#include <unistd.h>

// Returns what it printed, or NULL after reporting that.
static const char *run_step(Context *context, Strings words, const char *failure) {
  PUSH(context->arena, words, NULL);
  bool succeeded;
  const char *output = output_of(context->arena, words.items, &succeeded);
  if (succeeded)
    return output;
  error_at(context, NOWHERE, "%s", failure);
  Strings lines = split(context->arena, output, "\n");
  for (size_t i = 0; i < lines.count && i < 20; i++)
    note_at(context, NOWHERE, "%s", lines.items[i]);
  return NULL;
}

static bool compile(Context *context, Libtorch libtorch, const char *program) {
  Arena *arena = context->arena;
  Inspection found = inspect_libtorch(context, libtorch);
  const char *compiler = getenv("CXX"),
             *lib = real_path(arena, path_join(arena, libtorch.root, "lib"));
  if (!found.abi) {
    error_at(context, IN_FILE(libtorch.root), "this libtorch has headers, but no libraries");
    return false;
  }
  if (same(found.abi, "MSVC")) {
    error_at(context, IN_FILE(libtorch.root),
             "a libtorch for Windows cannot be asked for its schemas; run this on Linux, under WSL "
             "or on macOS, and commit the result");
    return false;
  }
  Strings words = split(arena, compiler && *compiler ? compiler : "c++", " ");
  PUSH(arena, words, format(arena, "-std=%s", lower_case(arena, found.standard)));
  PUSH(arena, words, format(arena, "-D_GLIBCXX_USE_CXX11_ABI=%d", !strstr(found.abi, "before")));
  PUSH(arena, words, format(arena, "-I%s", libtorch.include));
  PUSH(arena, words, path_join(arena, context->data, "targets/common/list_schemas.cpp"));
  PUSH(arena, words, format(arena, "-L%s", lib));
  PUSH(arena, words, format(arena, "-Wl,-rpath,%s", lib));
  // An extension finds libtorch's libraries among those that are loaded already.
  if (strstr(found.abi, "libstdc++"))
    PUSH(arena, words, "-Wl,--no-as-needed,--allow-shlib-undefined");
  EACH (backend, found.backends)
    PUSH(arena, words, format(arena, "-ltorch_%s", *backend));
  Strings rest = split(arena, "-ltorch -lc10 -ldl -o", " ");
  EACH (word, rest)
    PUSH(arena, words, *word);
  PUSH(arena, words, program);
  return run_step(context, words,
                  "cannot build the program that asks libtorch, which needs a C++ compiler");
}

static Registered ask(Context *context, const char *program, Strings libraries) {
  Arena *arena = context->arena;
  Strings words = {0};
  PUSH(arena, words, program);
  EACH (library, libraries)
    PUSH(arena, words, real_path(arena, *library));
  const char *output = run_step(context, words, "libtorch or a library did not load");
  Registered registered = {0};
  Strings lines = split(arena, output ? output : "", "\n");
  EACH (line, lines) // a library may print as it loads
    if (starts_with(*line, "own: "))
      PUSH(arena, registered.own, *line + strlen("own: "));
    else if (starts_with(*line, "added: "))
      PUSH(arena, registered.added, *line + strlen("added: "));
  sort_unique(&registered.own);
  sort_unique(&registered.added);
  return registered;
}

Registered read_registered(Context *context, Libtorch libtorch, Strings libraries) {
  Arena *arena = context->arena;
  Registered registered = {0};
  EACH (library, libraries)
    if (!is_file(*library))
      error_at(context, IN_FILE(*library), "there is no such library");
  if (context->errors)
    return registered;
  const char *folder = make_temporary_folder(arena);
  if (!folder) {
    error_at(context, NOWHERE, "cannot make a temporary folder: %s", strerror(errno));
    return registered;
  }
  const char *program = path_join(arena, folder, "list_schemas");
  if (compile(context, libtorch, program))
    registered = ask(context, program, libraries);
  unlink(program);
  rmdir(folder);
  return registered;
}
