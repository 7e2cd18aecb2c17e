#include "cli/source.h"

#include "base/files.h"
#include "ir/build.h"
#include "read/headers.h"
#include "read/locate.h"
#include "read/native_functions.h"
#include "read/snapshot.h"

static int compare_releases(const void *left, const void *right) {
  const char *a = *(const char *const *)left, *b = *(const char *const *)right;
  int order = compare_versions(a, b);
  return order ? order : strcmp(a, b);
}

static Strings releases_in(Arena *arena, const char *folder) {
  Strings names = list_folder(arena, folder), releases = {0};
  EACH (name, names)
    if (is_digit(**name) && is_file(format(arena, "%s/%s/" SNAPSHOT_FILE, folder, *name)))
      PUSH(arena, releases, *name);
  SORT(releases, compare_releases);
  return releases;
}

static const char *bundled_folder(Context *context) {
  return path_join(context->arena, context->data, "libtorch-decls");
}

Strings bundled_releases(Context *context) {
  return releases_in(context->arena, bundled_folder(context));
}

// `name` is a snapshot's file or folder, a folder of releases, or a bundled release.
static const char *find_snapshot(Context *context, const char *name) {
  Arena *arena = context->arena;
  if (is_file(name))
    return name;
  if (is_file(path_join(arena, name, SNAPSHOT_FILE)))
    return path_join(arena, name, SNAPSHOT_FILE);
  Strings releases = releases_in(arena, name);
  if (releases.count)
    return find_snapshot(context, path_join(arena, name, releases.items[releases.count - 1]));
  if (contains(bundled_releases(context), name))
    return find_snapshot(context, path_join(arena, bundled_folder(context), name));
  return NULL;
}

static Decls *load_snapshot(Context *context, const char *name) {
  const char *path = find_snapshot(context, name);
  if (path)
    return read_snapshot(context, path);
  error_at(context, IN_FILE(name),
           "%s. 'atenbind import' writes a snapshot, and these releases are bundled: %s",
           is_folder(name) ? "this folder has no " SNAPSHOT_FILE : "there is no such snapshot",
           join(context->arena, bundled_releases(context), ", "));
  return NULL;
}

static Decls *load_libtorch(Context *context, const char *folder, const Decls *yaml,
                            const char *yaml_path) {
  Libtorch libtorch = require_libtorch(context, folder);
  if (!libtorch.root)
    return NULL;
  if (!yaml && libtorch.yaml)
    yaml = read_native_functions(context, yaml_path = libtorch.yaml);
  Decls *decls = read_headers(context, libtorch.include);
  if (context->errors)
    return NULL;
  if (yaml)
    merge_sources(context, decls, yaml, yaml_path);
  else
    note_at(context, IN_FILE(libtorch.root),
            "no native_functions.yaml here. The headers give every name and signature; only the "
            "tags, backends and modules in the doc comments are missing");
  return decls;
}

static void borrow_enums(Context *context, Decls *decls, const char *yaml_path) {
  const Decls *bundled = load_snapshot(context, bundled_folder(context));
  if (!bundled)
    return;
  decls->enums = bundled->enums;
  note_at(context, IN_FILE(yaml_path),
          "without headers (--libtorch), the version, the has*() queries and the is_*() predicates "
          "are missing, and the enums are those of libtorch %s",
          bundled->version);
}

Decls *load_decls(Context *context, Source source, Strings extensions, bool search) {
  VECTOR(Decls *) added = {0};
  Decls *yaml = NULL;
  const char *yaml_path = NULL;
  EACH (path, source.yamls) {
    Decls *read = read_native_functions(context, *path);
    if (is_extension(read)) {
      PUSH(context->arena, added, read);
    } else if (yaml || source.decls) {
      error_at(context, IN_FILE(*path),
               "libtorch's operators come from %s already; an extension's need a namespace, as in "
               "myops::scale",
               yaml ? yaml_path : source.decls);
    } else {
      yaml = read;
      yaml_path = *path;
    }
  }
  EACH (path, extensions)
    if (!contains(source.yamls, *path)) {
      Decls *read = read_native_functions(context, *path);
      if (!is_extension(read))
        error_at(context, IN_FILE(*path),
                 "an extension's operators need a namespace: myops::scale");
      PUSH(context->arena, added, read);
    }

  Decls *decls = yaml;
  if (context->errors && (!yaml || source.libtorch))
    return NULL;
  if (source.libtorch || (search && !yaml))
    decls = load_libtorch(context, source.libtorch, yaml, yaml_path);
  else if (yaml)
    borrow_enums(context, yaml, yaml_path);
  else
    decls = load_snapshot(context, source.decls ? source.decls : bundled_folder(context));
  if (decls)
    EACH (extension, added)
      add_extension(context, decls, *extension);
  return decls;
}

const Decls *established_operators(Context *context, const Options *options) {
  return options->keep_going ? load_snapshot(context, bundled_folder(context)) : NULL;
}

Api *load_api(Context *context, const Options *options, Source source) {
  const Decls *decls = load_decls(context, source, options->extensions, false);
  if (!decls || (context->errors && !decls->operators.count))
    return NULL;
  // After a malformed schema the rest are still checked, so that one run shows every error.
  Api *api =
      build_api(context, decls,
                (BuildOptions){options->names, context->errors ? (Strings){0} : options->only,
                               .summaries = options->summaries,
                               .exclude = context->errors ? (Strings){0} : options->exclude,
                               .pins = options->pins, .keep_going = options->keep_going,
                               .established = established_operators(context, options),
                               .one_of_two = options->operands.count == 2 || options->since});
  return context->errors ? NULL : api;
}

// Reads a YAML only to see what it is. Loading it reports its faults.
static const Decls *peek(const Context *context, const char *path) {
  Context quiet = *context;
  quiet.err = NULL;
  quiet.skipped = (Strings){0};
  return read_native_functions(&quiet, path);
}

static bool shares_an_operator(const Decls *a, const Decls *b) {
  EACH (op, a->operators)
    if (map_get(&b->by_name, (*op)->schema->name))
      return true;
  return false;
}

static bool is_yaml(const char *path) {
  return ends_with(path, ".yaml") || ends_with(path, ".yml");
}

// An operand that is an extension stands for the project's own copy of it.
static bool is_replaced(Context *context, const Options *options, const Decls *extension) {
  EACH (operand, options->operands)
    if (is_yaml(*operand) && shares_an_operator(extension, peek(context, *operand)))
      return true;
  return false;
}

Api *load_operand(Context *context, const Options *options, const char *operand) {
  Arena *arena = context->arena;
  Source source = {0};
  bool adds = is_yaml(operand) && is_extension(peek(context, operand));
  if (adds)
    source = (Source){options->source.decls, .libtorch = options->source.libtorch};
  if (is_yaml(operand))
    PUSH(arena, source.yamls, operand);
  else if (!find_snapshot(context, operand) && is_folder(operand))
    source.libtorch = operand;
  else
    source.decls = operand;

  Options own = *options;
  own.extensions = (Strings){0};
  EACH (path, options->extensions)
    if (!is_replaced(context, options, peek(context, *path)))
      PUSH(arena, own.extensions, *path);
  EACH (path, options->source.yamls) {
    const Decls *yaml = peek(context, *path);
    if (is_extension(yaml) ? !is_replaced(context, options, yaml) : adds)
      PUSH(arena, source.yamls, *path);
  }
  return load_api(context, &own, source);
}
