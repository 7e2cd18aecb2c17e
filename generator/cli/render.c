#include "cli/render.h"

#include "cli/dropped.h"
#include "cli/render_parallel.h"
#include "cli/source.h"
#include "emit/marks.h"
#include "ir/links.h"

static uint64_t mix(uint64_t hash, const char *text) {
  return hash * 31 + hash_string(text ? text : "");
}

static uint64_t mix_folder(Context *context, uint64_t hash, const char *folder) {
  Strings names = list_folder(context->arena, folder);
  EACH (name, names) {
    const char *path = path_join(context->arena, folder, *name);
    if (is_file(path) && (ends_with(path, ".lua") || ends_with(path, ".tmpl"))) {
      const char *text = read_file(context, path).data;
      hash = mix(hash, join(context->arena, split_lines(context->arena, text ? text : ""), "\n"));
    }
  }
  return hash;
}

static uint64_t hash_pairs(Pairs pairs) {
  uint64_t hash = 0;
  EACH (pair, pairs)
    hash += mix(hash_string(pair->key->text), pair->value->text) + hash_pairs(pair->value->pairs);
  return hash;
}

// It leaves out what a later atenbind may change by itself, such as its own tables.
static uint64_t hash_inputs(Context *context, const Options *options, const TargetSpec *spec,
                            const Api *api) {
  const Project *project = &spec->project;
  const char *texts[] = {api->version,
                         project->portable ? "portable" : NULL,
                         project->version,
                         project->license,
                         project->repository,
                         project->license_text,
                         project->wheel,
                         project->description,
                         join(context->arena, project->authors, "\n")};
  uint64_t hash = 0;
  for (size_t i = 0; i < COUNT(texts); i++)
    hash = mix(hash, texts[i]);
  EACH (function, api->operators)
    hash = mix(hash, (*function)->schema->text);
  EACH (name, options->pins)
    hash += hash_string(*name);
  const Node *maps[] = {&(Node){.pairs = spec->settings}, options->names, spec->names,
                        options->summaries};
  for (size_t i = 0; i < COUNT(maps); i++)
    hash += maps[i] ? hash_pairs(maps[i]->pairs) : 0;
  if (!spec->bundled)
    hash = mix_folder(context, mix_folder(context, hash, spec->folder), spec->templates);
  return spec->overrides ? mix_folder(context, hash, spec->overrides) : hash;
}

// Returns NULL if it had to skip an operator, and must be tried again.
static Output *try_target(Context *context, const ChosenTarget *choice, Api *api,
                          const Decls *established) {
  Output *output = NEW(context->arena, Output);
  output->folder = choice->output;
  Target *target = open_target(context, &choice->spec, api);
  const char *reason = NULL;
  Functions blamed = {0};
  if (target && !run_target(target, output))
    blamed = blamed_operators(target, &reason);
  close_target(target);
  if (!blamed.count)
    return output;
  const Function *loser = junior(established, blamed.items[0], blamed.items[blamed.count - 1]);
  warning_at(context, loser->schema->where, "skipping operator '%s', for the target %s: %s",
             loser->schema->name, choice->spec.name, reason);
  PUSH(context->arena, context->skipped, loser->schema->name);
  drop_operator(context->arena, api, loser);
  return NULL;
}

Outputs render_targets(Context *context, const Options *options, ChosenTargets chosen, Api *api) {
  Outputs outputs = render_in_parallel(context, chosen, api);
  if (outputs.count) {
    list_skipped(context);
    return outputs;
  }
  const Decls *established = established_operators(context, options);
  size_t count;
  do { // until every target has the same operators
    outputs = (Outputs){0};
    count = api->operators.count;
    EACH (choice, chosen) {
      Output *output = NULL;
      while (!output)
        output = try_target(context, choice, api, established);
      PUSH(context->arena, outputs, output);
    }
  } while (count != api->operators.count && !context->errors);
  list_skipped(context);
  return outputs;
}

const Api *render(Context *context, const Options *options, Outputs *outputs) {
  ChosenTargets chosen = choose_targets(context, options);
  Options pinned = *options;
  pinned.pins = remembered_pins(context, options, chosen);
  Api *api = context->errors ? NULL : load_api(context, &pinned, options->source);
  if (!api)
    return NULL;
  *outputs = render_targets(context, options, chosen, api);
  for (size_t i = 0; i < chosen.count && !context->errors; i++) {
    Output *output = outputs->items[i];
    spare_own_files(context, output);
    add_attributes(context, output);
    output->inputs = hash_inputs(context, options, &chosen.items[i].spec, api);
    EACH (function, api->operators)
      if ((*function)->needs_pin)
        PUSH(context->arena, output->shared, (*function)->schema->name);
  }
  add_dropped(context, options, outputs);
  return context->errors ? NULL : api;
}

const char *folders_of(Arena *arena, Outputs outputs) {
  Strings names = {0};
  EACH (output, outputs)
    if (!(*output)->dropped)
      PUSH(arena, names, (*output)->folder);
  return join(arena, names, ", ");
}
