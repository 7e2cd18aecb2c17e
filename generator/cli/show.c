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
  Strings modes = {0}, options = {0};
  EACH (parameter, function->parameters)
    if (parameter->default_value)
      PUSH(arena, options, describe_option(arena, parameter));
    else if (parameter->summary)
      PUSH(arena, modes, format(arena, "%s %s", parameter->short_name, parameter->summary));
  add_labelled(text, "modes", join(arena, modes, "\n"));
  add_labelled(text, "options", join(arena, options, "\n"));
}

static int show_search(Context *context, const Api *api, const char *words) {
  Arena *arena = context->arena;
  bool is_offered;
  const char *other = describe_other(arena, api, words);
  const char *advice = describe_elsewhere(context, words, &is_offered);
  if (other || (advice && is_offered)) {
    fputs(advice && is_offered ? format(arena, "%s: %s\n", words, advice) : other, context->out);
    return EXIT_OK;
  }
  if (advice) {
    error_at(context, NOWHERE, "the bindings do not have %s. %s", words, advice);
    return EXIT_BAD_INPUT;
  }
  Functions found = search_summaries(arena, api, words);
  if (!found.count) {
    error_at(context, NOWHERE, "there is no operator '%s'%s", words,
             near_function(arena, api, words));
    return EXIT_BAD_INPUT;
  }
  fprintf(context->out, "Nothing is named '%s'. These mention it:\n", words);
  EACH (function, found)
    fprintf(context->out, "  %s %s\n", family_of(arena, *function), (*function)->summary);
  return EXIT_OK;
}

int run_show(Context *context, const Options *options) {
  Options whole = *options;
  whole.only = whole.exclude = (Strings){0};
  ChosenTargets chosen = choose_targets(context, options);
  whole.pins = remembered_pins(context, options, chosen);
  const Api *api = context->errors ? NULL : load_api(context, &whole, options->source);
  if (!api)
    return EXIT_BAD_INPUT;
  const char *name = options->operands.items[0];
  name += starts_with(name, "aten::") ? strlen("aten::") : 0;
  Functions found = find_functions(context->arena, api, name);
  const char *type = describe_type(context->arena, api, name);
  if (type)
    fprintf(context->out, "%s%s", type, found.count ? "\n" : "");
  if (!found.count)
    return type ? EXIT_OK : show_search(context, api, name);
  Text *texts = arena_alloc(context->arena, found.count * sizeof *texts);
  for (size_t i = 0; i < found.count; i++) {
    texts[i].arena = context->arena;
    text_printf(&texts[i], "%s%s\n", i ? "\n" : "", found.items[i]->schema->text);
    add_about(&texts[i], found.items[i], i ? found.items[i - 1] : NULL);
  }
  EACH (choice, chosen) {
    Target *target = context->errors ? NULL : open_target(context, &choice->spec, api);
    for (size_t i = 0; target && i < found.count; i++) {
      if (!target_sees(target, found.items[i]))
        continue;
      const char *signature = spell_function(target, "signature", found.items[i]);
      add_labelled(&texts[i], choice->spec.name, signature ? signature : "");
    }
    close_target(target);
  }
  for (size_t i = 0; !context->errors && i < found.count; i++) {
    const Operator *op = found.items[i]->declaration;
    add_labelled(&texts[i], "module", op->module ? op->module : "");
    add_labelled(&texts[i], "kernels", join(context->arena, op->backends, ", "));
    add_labelled(&texts[i], "tags", join(context->arena, op->tags, ", "));
    fputs(text_string(&texts[i]), context->out);
  }
  return EXIT_OK;
}
