#include "cli/targets.h"

static const char *bundled(Context *context, const char *folder, const char *name) {
  return path_join(context->arena, context->data, format(context->arena, "%s/%s", folder, name));
}

static bool is_target(Context *context, const char *folder) {
  return is_file(path_join(context->arena, folder, "target.lua"));
}

Strings bundled_targets(Context *context) {
  Strings names = list_folder(context->arena, bundled(context, "targets", "")), targets = {0};
  EACH (name, names)
    if (is_target(context, bundled(context, "targets", *name)))
      PUSH(context->arena, targets, *name);
  return targets;
}

static const char *folder_name(Context *context, const char *folder) {
  const char *name = path_name(context->arena, folder);
  const char *real = *name == '.' ? real_path(context->arena, folder) : NULL;
  return real ? path_name(context->arena, real) : name;
}

static bool find_target(Context *context, const char *word, TargetSpec *spec) {
  Strings known = bundled_targets(context);
  if (contains(known, word))
    *spec = (TargetSpec){word, .folder = bundled(context, "targets", word), .bundled = true};
  else if (is_target(context, word))
    *spec = (TargetSpec){folder_name(context, word), .folder = word};
  else if (is_folder(word))
    error_at(context, IN_FILE(word), "this folder has no target.lua");
  else
    error_at(context, NOWHERE, "unknown target '%s'%s\n  Give one of %s, or a target's folder.",
             word, near_miss(context->arena, word, known), join(context->arena, known, ", "));
  if (!spec->folder)
    return false;
  // A target keeps its templates with it, or beside `targets/` as the bundled ones do.
  spec->templates = path_join(context->arena, spec->folder, "templates");
  const char *tree = path_parent(context->arena, path_parent(context->arena, spec->folder));
  const char *beside =
      path_join(context->arena, tree, format(context->arena, "templates/%s", spec->name));
  if (!is_folder(spec->templates) && is_folder(beside))
    spec->templates = beside;
  return true;
}

static void configure(Context *context, const Options *options, ChosenTarget *target) {
  Arena *arena = context->arena;
  TargetSpec *spec = &target->spec;
  spec->project = options->project;
  target->output = path_join(arena, options->output ? options->output : "out", spec->name);
  if (options->templates && is_folder(path_join(arena, options->templates, spec->name)))
    spec->overrides = path_join(arena, options->templates, spec->name);
  Pairs settings =
      node_pairs(context, node_get(options->settings, spec->name), "a target's settings");
  EACH (setting, settings) {
    const char *key = setting->key->text;
    if (same(key, "names")) {
      spec->names = node_pairs(context, setting->value, "'names'").count ? setting->value : NULL;
      continue;
    }
    if (!same(key, "output") && !same(key, "templates")) {
      PUSH(arena, spec->settings, *setting);
      continue;
    }
    const char *path = node_text(context, setting->value, "a folder");
    if (path && same(key, "output") && !options->output_from_flag)
      target->output = path_join(arena, options->config_folder, path);
    else if (path && same(key, "templates") && !spec->overrides)
      spec->overrides = path_join(arena, options->config_folder, path);
  }
}

// Settings and overrides for a misspelt target would otherwise do nothing, in silence.
static void check_target_names(Context *context, const Options *options, Strings known) {
  if (options->settings)
    EACH (row, options->settings->pairs)
      if (!contains(known, row->key->text))
        warning_at(context, row->key->where, "no target in use is called '%s'%s", row->key->text,
                   near_miss(context->arena, row->key->text, known));
  if (!options->templates)
    return;
  Strings names = list_folder(context->arena, options->templates);
  bool any = false;
  EACH (name, names)
    any = any || contains(known, *name);
  if (!any)
    error_at(context, IN_FILE(options->templates),
             "expected a folder here with a target's name (%s), holding its templates",
             join(context->arena, known, ", "));
}

Strings remembered_pins(Context *context, const Options *options, ChosenTargets chosen) {
  Strings pins = options->pins;
  EACH (choice, chosen) {
    Manifest manifest = read_manifest(context, choice->output, false);
    EACH (name, manifest.shared)
      PUSH(context->arena, pins, *name);
  }
  return pins;
}

ChosenTargets choose_targets(Context *context, const Options *options) {
  Strings words = options->targets.count ? options->targets : bundled_targets(context);
  Strings known = bundled_targets(context);
  ChosenTargets chosen = {0};
  EACH (word, words) {
    ChosenTarget target = {0};
    if (!find_target(context, *word, &target.spec))
      continue;
    configure(context, options, &target);
    EACH (earlier, chosen)
      if (same(earlier->output, target.output))
        error_at(context, NOWHERE, "the targets %s and %s would both write to %s",
                 earlier->spec.folder, target.spec.folder, target.output);
    PUSH(context->arena, chosen, target);
    PUSH(context->arena, known, target.spec.name);
  }
  sort_unique(&known);
  check_target_names(context, options, known);
  return chosen;
}

OpenTargets open_targets(Context *context, ChosenTargets chosen, const Api *api) {
  OpenTargets targets = {0};
  EACH (choice, chosen) {
    Target *target = context->errors ? NULL : open_target(context, &choice->spec, api);
    if (target)
      PUSH(context->arena, targets, ((OpenTarget){choice->spec.name, target}));
  }
  return targets;
}

void close_targets(OpenTargets targets) {
  EACH (each, targets)
    close_target(each->target);
}
