// atenbind show: a function as each language spells it.
#include "cli/commands.h"
#include "cli/source.h"
#include "cli/targets.h"

// PyTorch's name comes first. Failing that, `name` may be the short name in any spelling.
static Functions find_functions(Context *context, const Api *api, const char *name) {
  Arena *arena = context->arena;
  Functions exact = {0}, respelled = {0}, lists[] = {api->operators, api->runtime, api->namespaced};
  Strings known = {0};
  const char *wanted = letters_of(arena, name);
  for (size_t i = 0; i < COUNT(lists); i++)
    EACH (function, lists[i]) {
      const char *full = (*function)->schema->name;
      const char *family = copy_bytes(arena, full, strcspn(full, "."));
      if (same(name, full) || same(name, family))
        PUSH(arena, exact, *function);
      else if (same(wanted, letters_of(arena, (*function)->short_name)))
        PUSH(arena, respelled, *function);
      PUSH(arena, known, strchr(name, '.') ? full : family);
    }
  if (!exact.count && !respelled.count)
    error_at(context, NOWHERE, "there is no operator '%s'%s", name, near_miss(arena, name, known));
  return exact.count ? exact : respelled;
}

static void add_signature(Text *text, const char *target, const char *signature) {
  Strings lines = split_lines(text->arena, signature);
  EACH (line, lines)
    text_printf(text, "  %-9s %s\n", line == lines.items ? target : "", *line);
}

static bool sees(const Api *view, const Function *function) {
  const Functions lists[] = {view->operators, view->runtime, view->namespaced};
  for (size_t i = 0; i < COUNT(lists); i++)
    EACH (seen, lists[i])
      if (*seen == function)
        return true;
  return false;
}

int run_show(Context *context, const Options *options) {
  Options whole = *options;
  whole.only = (Strings){0};
  ChosenTargets chosen = choose_targets(context, options);
  whole.pins = remembered_pins(context, options, chosen);
  const Api *api = context->errors ? NULL : load_api(context, &whole, options->source);
  if (!api)
    return EXIT_BAD_INPUT;
  const char *name = options->operands.items[0];
  Functions found = find_functions(context, api, name + (starts_with(name, "aten::") ? 6 : 0));
  Text *texts = arena_alloc(context->arena, found.count * sizeof *texts);
  for (size_t i = 0; i < found.count; i++) {
    texts[i].arena = context->arena;
    text_printf(&texts[i], "%s%s\n", i ? "\n" : "", found.items[i]->schema->text);
  }
  EACH (choice, chosen) {
    Target *target = context->errors ? NULL : open_target(context, &choice->spec, api);
    for (size_t i = 0; target && i < found.count; i++) {
      if (found.items[i]->needs.count && !sees(target_view(target), found.items[i]))
        continue;
      const char *signature = spell_function(target, "signature", found.items[i]);
      add_signature(&texts[i], choice->spec.name, signature ? signature : "");
    }
    close_target(target);
  }
  for (size_t i = 0; !context->errors && i < found.count; i++) {
    const Operator *op = found.items[i]->declaration;
    add_signature(&texts[i], "module", op->module ? op->module : "");
    add_signature(&texts[i], "kernels", join(context->arena, op->backends, ", "));
    add_signature(&texts[i], "tags", join(context->arena, op->tags, ", "));
    fputs(text_string(&texts[i]), context->out);
  }
  return EXIT_OK;
}
