#include "cli/history.h"

#include "base/files.h"
#include "base/process.h"
#include "base/system.h"
#include "cli/source.h"
#include "read/snapshot.h"

#include <unistd.h>

// Some files of one commit, in a temporary folder that stands for the repository's root.
typedef struct {
  Context *context;
  const char *repository; // a folder in it
  const char *ref, *root;
  Strings files;
} Checkout;

// The arguments end with NULL. Returns NULL after reporting git's message.
static const char *git(const Checkout *checkout, const char *const *arguments) {
  Arena *arena = checkout->context->arena;
  const char *start[] = {"git", "-C", checkout->repository, "-c", "core.quotePath=false"};
  Strings words = {0};
  for (size_t i = 0; i < COUNT(start); i++)
    PUSH(arena, words, start[i]);
  do
    PUSH(arena, words, *arguments);
  while (*arguments++);
  bool succeeded;
  const char *output = output_of(arena, words.items, &succeeded);
  if (!succeeded)
    error_at(checkout->context, NOWHERE, "cannot read the commit '%s': %.*s", checkout->ref,
             (int)strcspn(output, "\r\n"), output);
  return succeeded ? output : NULL;
}

// `path` is a file or a folder under the checkout's root. Returns whether the commit has it.
static bool fetch(Checkout *checkout, const char *path) {
  Arena *arena = checkout->context->arena;
  if (!starts_with(path, checkout->root))
    return false;
  const char *inside = format(arena, ".%s", path + strlen(checkout->root));
  const char *listed = git(checkout, (const char *[]){"ls-tree", "-r", "--full-tree", "--name-only",
                                                      checkout->ref, "--", inside, NULL});
  Strings names = split(arena, listed ? listed : "", "\r\n");
  EACH (name, names) {
    if (!path_stays_inside(*name) || (names.count > 1 && !ends_with(*name, SNAPSHOT_FILE)))
      continue;
    const char *object = format(arena, "%s:%s", checkout->ref, *name);
    const char *text = git(checkout, (const char *[]){"cat-file", "blob", object, NULL});
    const char *copy = path_join(arena, checkout->root, *name);
    if (text && write_file(checkout->context, copy, text))
      PUSH(arena, checkout->files, copy);
  }
  return names.count;
}

static void remove_checkout(const Checkout *checkout) {
  EACH (file, checkout->files) {
    unlink(*file);
    const char *folder = path_parent(checkout->context->arena, *file);
    while (!same(folder, checkout->root) && rmdir(folder) == 0)
      folder = path_parent(checkout->context->arena, folder);
  }
  rmdir(checkout->root);
}

static void require(Checkout *checkout, const char *path) {
  if (starts_with(path, checkout->root) && !fetch(checkout, path) && !checkout->context->errors)
    error_at(checkout->context, NOWHERE, "the commit '%s' does not have %s", checkout->ref,
             path + strlen(checkout->root) + 1);
}

// Whether `decls` is a path or a bundled release shows only once it has been fetched.
static void read_project(Checkout *checkout, const char *config, Options *then) {
  Context *context = checkout->context;
  Options first = *then;
  require(checkout, config);
  if (context->errors || !apply_names_config(context, config, &first))
    return;
  if (first.source.libtorch) {
    error_at(context, NOWHERE,
             "at '%s' the project read an installed libtorch, which git does not hold. Give that "
             "libtorch as OLD, or commit a snapshot from 'atenbind import'",
             checkout->ref);
    return;
  }
  const char *decls = first.source.decls;
  if (decls && is_digit(*decls))
    fetch(checkout, path_join(context->arena, first.config_folder, decls));
  else if (decls)
    require(checkout, decls);
  EACH (path, first.source.yamls)
    require(checkout, *path);
  EACH (path, first.extensions)
    require(checkout, *path);
  apply_names_config(context, config, then);
}

Api *load_history(Context *context, const Options *options, Options *then) {
  Arena *arena = context->arena;
  if (!options->config || *options->since == '-') {
    error_at(context, NOWHERE, "--since needs a commit, and a project that has an " CONFIG_FILE);
    return NULL;
  }
  Checkout checkout = {context, options->config_folder, .ref = options->since};
  const char *prefix = git(&checkout, (const char *[]){"rev-parse", "--show-prefix", NULL});
  if (prefix && !(checkout.root = make_temporary_folder(arena)))
    error_at(context, NOWHERE, "cannot make a temporary folder");
  if (!checkout.root)
    return NULL;
  // A flag chooses the operators of both sides, and a configuration only those of its own.
  *then = (Options){.since = options->since,
                    .targets = options->targets,
                    .only = options->only_from_flag ? options->only : (Strings){0},
                    .exclude = options->exclude_from_flag ? options->exclude : (Strings){0},
                    .keep_going = options->keep_going};
  read_project(&checkout,
               format(arena, "%s/%.*s%s", checkout.root, (int)strcspn(prefix, "\r\n"), prefix,
                      path_name(arena, options->config)),
               then);
  EACH (pin, options->pins)
    PUSH(arena, then->pins, *pin);
  Api *api = context->errors ? NULL : load_api(context, then, then->source);
  remove_checkout(&checkout);
  return api;
}
