// atenbind.yaml. A value from it counts only where no flag gave one.
#include "base/files.h"
#include "base/system.h"
#include "cli/options.h"

typedef struct {
  Context *context;
  const Node *root;
  const char *folder;
} Config;

static const char *get_path(const Config *config, const char *key) {
  Arena *arena = config->context->arena;
  const char *text =
      node_text(config->context, node_get(config->root, key), format(arena, "'%s'", key));
  return text ? path_join(arena, config->folder, text) : NULL;
}

static Strings get_list(const Config *config, const char *key, bool are_paths) {
  Arena *arena = config->context->arena;
  Nodes nodes =
      node_texts(config->context, node_get(config->root, key), format(arena, "'%s'", key));
  Strings texts = {0};
  EACH (node, nodes)
    PUSH(arena, texts, are_paths ? path_join(arena, config->folder, (*node)->text) : (*node)->text);
  return texts;
}

static bool check_format(const Config *config) {
  const Node *node = node_get(config->root, "format");
  const char *text = node_text(config->context, node, "'format'");
  if (text && !same(text, format(config->context->arena, "%d", CONFIG_FORMAT)))
    error_at(config->context, node->where,
             "this configuration has format %s, and this atenbind reads format %d; if that is "
             "newer, upgrade atenbind",
             text, CONFIG_FORMAT);
  return !config->context->errors;
}

// This comes before any complaint of an unknown key, which a later version may know.
static bool check_version(const Config *config) {
  const Node *node = node_get(config->root, "min_version");
  const char *text = node_text(config->context, node, "'min_version'");
  if (text && (!is_digit(*text) || text[strspn(text, "0123456789.")]))
    error_at(config->context, node->where, "'min_version' must be a version such as %s, not '%s'",
             ATENBIND_VERSION, text);
  else if (text && compare_versions(text, ATENBIND_VERSION) > 0)
    error_at(config->context, node->where,
             "this project needs atenbind %s or later, and this is %s; upgrade atenbind", text,
             ATENBIND_VERSION);
  return !config->context->errors;
}

static void apply_source(const Config *config, Options *options) {
  Source source = {get_path(config, "decls"), get_path(config, "libtorch"),
                   get_list(config, "yaml", true)};
  if (source.decls && source.libtorch)
    error_at(config->context, node_get(config->root, "libtorch")->where,
             "give either 'decls' or 'libtorch', not both");
  // What is no path may be a bundled release.
  if (source.decls && !is_folder(source.decls) && !is_file(source.decls) &&
      is_digit(*node_get(config->root, "decls")->text))
    source.decls = node_get(config->root, "decls")->text;
  if (!options->source.decls && !options->source.libtorch && !options->source.yamls.count)
    options->source = source;
  options->extensions = get_list(config, "extensions", true);
}

static const Node *get_map(const Config *config, const char *key) {
  const Node *node = node_get(config->root, key);
  return node_pairs(config->context, node, format(config->context->arena, "'%s'", key)).count
             ? node
             : NULL;
}

static void apply_operators(const Config *config, Options *options) {
  Strings only = get_list(config, "only", false), exclude = get_list(config, "exclude", false);
  bool keep_going =
      node_flag(config->context, node_get(config->root, "keep_going"), "'keep_going'");
  apply_source(config, options);
  options->only = options->only.count ? options->only : only;
  options->exclude = options->exclude.count ? options->exclude : exclude;
  options->keep_going = options->keep_going || keep_going;
  options->pins = get_list(config, "shared_names", false);
  options->names = get_map(config, "names");
  options->settings = get_map(config, "settings");
  options->config_folder = config->folder;
}

static void apply_choices(const Config *config, Options *options) {
  Context *context = config->context;
  Strings targets = get_list(config, "targets", false);
  EACH (target, targets) {
    const char *folder = path_join(context->arena, config->folder, *target);
    if (strpbrk(*target, SEPARATORS) || is_file(path_join(context->arena, folder, "target.lua")))
      *target = folder;
  }
  const char *output = get_path(config, "output"), *templates = get_path(config, "templates");
  options->targets_from_config = !options->targets.count && targets.count;
  options->targets = options->targets.count ? options->targets : targets;
  options->bindings = output ? output : path_join(context->arena, config->folder, "out");
  options->output = options->output ? options->output : options->bindings;
  options->templates = options->templates ? options->templates : templates;
  options->summaries = get_map(config, "summaries");
  options->accepted_breaks =
      node_texts(context, node_get(config->root, "accept_breaks"), "'accept_breaks'");
}

// The nearest one, from the current folder up to the root of its repository.
static const char *find_config(Context *context) {
  const char *root = is_file(CONFIG_FILE) ? NULL : repository_root(context->arena);
  for (const char *folder = ".";; folder = path_join(context->arena, folder, "..")) {
    const char *path = path_join(context->arena, folder, CONFIG_FILE);
    if (is_file(path)) {
      if (root)
        note_at(context, NOWHERE, "using %s", path);
      return path;
    }
    if (!root || same(folder, root))
      return NULL;
  }
}

// Its root is NULL after an error.
static Config read_config(Context *context, const char *path) {
  Config config = {context, read_yaml(context, path), path_parent(context->arena, path)};
  if (!config.root)
    return config;
  if (config.root->kind == NODE_NULL)
    error_at(context, IN_FILE(path), "the configuration is empty; delete it, or write 'format: 1'");
  node_pairs(context, config.root, "a configuration");
  if (!check_version(&config) || !check_format(&config))
    return (Config){0};
  refuse_unknown_keys(context, config.root,
                      "format decls libtorch yaml extensions targets only exclude output templates "
                      "keep_going names summaries settings portable package min_version "
                      "shared_names accept_breaks");
  return config;
}

bool apply_names_config(Context *context, const char *path, Options *options) {
  Config config = read_config(context, path);
  if (config.root)
    apply_operators(&config, options);
  return !context->errors;
}

bool apply_config(Context *context, Options *options) {
  if (!options->config && !options->no_config)
    options->config = find_config(context);
  if (!options->config)
    return true;
  Config config = read_config(context, options->config);
  if (!config.root)
    return false;
  apply_operators(&config, options);
  apply_choices(&config, options);
  if (node_flag(context, node_get(config.root, "portable"), "'portable'"))
    options->project.portable = true;
  read_package(context, get_map(&config, "package"), config.folder, &options->project);
  read_runtimes(context, config.folder, &options->project);
  return !context->errors;
}
