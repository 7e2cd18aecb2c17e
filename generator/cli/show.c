// atenbind show: a function as each language spells it.
#include "cli/commands.h"
#include "cli/show_find.h"
#include "cli/show_other.h"
#include "cli/show_type.h"
#include "cli/source.h"
#include "cli/targets.h"

static const char *describe_option(Arena *arena, const Parameter *option) {
  const char *setting =
      format(arena, "%s = %s", option->short_name, spell_default(arena, option->default_value));
  return option->summary ? format(arena, "%-24s %s", setting, option->summary) : setting;
}

// Overloads share a sentence, so it is left out if the function before has shown it.
static void add_about(Text *text, const Function *function, const Function *before) {
  Arena *arena = text->arena;
  if (!before || before->summary != function->summary) {
    add_labelled(text, "summary", function->summary ? function->summary : "");
    add_labelled(text, "python", join(arena, function->python_names, ", "));
    add_labelled(text, "link", function->link ? function->link : "");
  }
  add_labelled(text, "warning", function->deprecated ? function->deprecated : "");
  if (function->visibility == VISIBILITY_INTERNAL)
    add_labelled(text, "internal", "It is for C, and for the hand-written code of the bindings.");
  Strings modes = {0}, options = {0};
  EACH (parameter, function->parameters)
    if (parameter->default_value)
      PUSH(arena, options, describe_option(arena, parameter));
    else if (parameter->summary)
      PUSH(arena, modes, format(arena, "%s %s", parameter->short_name, parameter->summary));
  add_labelled(text, "modes", join(arena, modes, "\n"));
  add_labelled(text, "options", join(arena, options, "\n"));
}

static void show_search(Context *context, const Api *api, const char *words) {
  Arena *arena = context->arena;
  bool is_offered;
  const char *other = describe_other(arena, api, words);
  const char *advice = describe_elsewhere(context, words, &is_offered);
  if (other || (advice && is_offered)) {
    fputs(advice && is_offered ? format(arena, "%s: %s\n", words, advice) : other, context->out);
    return;
  }
  if (advice) {
    error_at(context, NOWHERE, "the bindings do not have %s. %s", words, advice);
    return;
  }
  Functions found = search_summaries(arena, api, words);
  const char *lines = found.count ? NULL : describe_from_manual(context, words);
  if (lines) {
    fputs(lines, context->out);
    return;
  }
  if (!found.count) {
    error_at(context, NOWHERE, "there is no operator '%s'%s", words,
             near_function(arena, api, words));
    return;
  }
  fprintf(context->out, "Nothing is named '%s'. These mention it:\n", words);
  EACH (function, found)
    fprintf(context->out, "  %s %s\n", family_of(arena, *function), (*function)->summary);
}

static void show_functions(Context *context, OpenTargets targets, Functions found) {
  Arena *arena = context->arena;
  for (size_t i = 0; i < found.count; i++) {
    const Function *function = found.items[i];
    const Operator *op = function->declaration;
    Text text = {.arena = arena};
    text_printf(&text, "%s%s\n", i ? "\n" : "", function->schema->text);
    add_about(&text, function, i ? found.items[i - 1] : NULL);
    int errors = context->errors;
    EACH (each, targets) {
      const char *signature = target_sees(each->target, function)
                                  ? spell_function(each->target, "signature", function)
                                  : NULL;
      add_labelled(&text, each->name, signature ? signature : "");
    }
    if (context->errors > errors)
      return;
    add_labelled(&text, "module", op->module ? op->module : "");
    add_labelled(&text, "kernels", join(arena, op->backends, ", "));
    add_labelled(&text, "tags", join(arena, op->tags, ", "));
    fputs(text_string(&text), context->out);
  }
}

// Only C calls an internal function as it is declared. The other bindings wrap it by hand.
static const char *describe_wrappers(Context *context, Functions found, const char *name) {
  const Function *function = found.count ? found.items[0] : NULL;
  if (!function || function->visibility != VISIBILITY_INTERNAL || same(name, function->symbol))
    return NULL;
  bool is_offered;
  const char *advice = describe_elsewhere(context, function->schema->name, &is_offered);
  return advice ? format(context->arena, "%s: %s In C, it is %s.\n", name, advice, function->symbol)
                : NULL;
}

static void show_name(Context *context, const Api *api, OpenTargets targets, const char *name) {
  name += starts_with(name, "aten::") ? strlen("aten::") : 0;
  Functions found = find_functions(context->arena, api, name);
  const char *wrappers = describe_wrappers(context, found, name);
  if (wrappers) {
    fputs(wrappers, context->out);
    return;
  }
  const char *type = describe_type(context->arena, api, name);
  if (type)
    fprintf(context->out, "%s%s", type, found.count ? "\n" : "");
  if (!type && !found.count)
    show_search(context, api, name);
  show_functions(context, targets, found);
}

int run_show(Context *context, const Options *options) {
  if (!options->operands.count)
    error_at(context, NOWHERE, "'show' needs a name");
  Options whole = *options;
  whole.only = whole.exclude = (Strings){0};
  ChosenTargets chosen = choose_targets(context, options);
  whole.pins = remembered_pins(context, options, chosen);
  const Api *api = context->errors ? NULL : load_api(context, &whole, options->source);
  if (!api)
    return EXIT_BAD_INPUT;
  OpenTargets targets = open_targets(context, chosen, api);
  size_t count = context->errors ? 0 : options->operands.count;
  for (size_t i = 0; i < count; i++) {
    fputs(i ? "\n" : "", context->out);
    show_name(context, api, targets, options->operands.items[i]);
  }
  close_targets(targets);
  return EXIT_OK;
}
