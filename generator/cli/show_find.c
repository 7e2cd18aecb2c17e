#include "cli/show_find.h"

// From the best to the worst.
// A namespace's function has Python's arguments, and the operator of that name may not.
typedef enum {
  FIT_SCHEMA,
  FIT_PYTHON_TWIN,
  FIT_PYTHON,
  FIT_SHORT_NAME,
  FIT_LAST_PART,
  FIT_NONE
} Fit;

Functions all_functions(Arena *arena, const Api *api) {
  const Functions lists[] = {api->operators, api->runtime, api->namespaced};
  Functions all = {0};
  for (size_t i = 0; i < COUNT(lists); i++)
    EACH (function, lists[i])
      PUSH(arena, all, *function);
  return all;
}

static const char *before_dot(Arena *arena, const char *name) {
  return copy_bytes(arena, name, strcspn(name, "."));
}

const char *family_of(Arena *arena, const Function *function) {
  const char *name = function->schema->name;
  return is_operator(function) ? before_dot(arena, name) : name;
}

static const char *without_alias(Arena *arena, const char *name) {
  return starts_with(name, "F.") ? format(arena, "torch.nn.functional.%s", name + 2) : name;
}

static const char *without_mark(Arena *arena, const char *name) {
  return ends_with(name, "__") ? name : without_suffix(arena, name, "_");
}

// `linalg.norm` is a tail of `torch.linalg.norm`, and `alg.norm` is not.
static bool is_tail(const char *tail, const char *name) {
  return ends_with(name, tail) &&
         (same(name, tail) || name[strlen(name) - strlen(tail) - 1] == '.');
}

// A family shares its names, so the mark of `add_` chooses among its variants. No method has `out`.
static bool is_python_name(Arena *arena, const Function *function, const char *name) {
  const char *plain = without_mark(arena, name);
  bool is_family = is_operator(function);
  if (is_family && same(plain, name) == (function->variant == VARIANT_IN_PLACE))
    return false;
  EACH (known, function->python_names) {
    if (function->variant == VARIANT_OUT && starts_with(*known, "torch.Tensor."))
      continue;
    if (is_tail(name, *known) || is_tail(is_family ? plain : name, without_mark(arena, *known)))
      return true;
  }
  return false;
}

static Fit fit_of(Arena *arena, const Function *function, const char *name, const char *letters) {
  const char *full = function->schema->name, *dot = strchr(name, '.');
  if (same(name, full) || same(name, function->symbol) || same(name, before_dot(arena, full)))
    return FIT_SCHEMA;
  bool in_python = is_python_name(arena, function, name);
  if (in_python && dot)
    return function->home.space ? FIT_PYTHON_TWIN : FIT_PYTHON;
  if (same(letters, letters_of(arena, function->short_name)) ||
      (function->home.space && same(letters, letters_of(arena, full))))
    return FIT_SHORT_NAME;
  const char *method = has_method(function) ? function->method_name : NULL;
  if (method && dot)
    method = format(arena, "%s.%s", function->receiver->type->name, method);
  return in_python || (method && same(letters, letters_of(arena, method))) ? FIT_LAST_PART
                                                                           : FIT_NONE;
}

Functions find_functions(Arena *arena, const Api *api, const char *name) {
  Functions all = all_functions(arena, api), found[FIT_NONE + 1] = {0};
  name = without_alias(arena, name);
  const char *letters = letters_of(arena, name);
  EACH (function, all) {
    Fit fit = fit_of(arena, *function, name, letters);
    PUSH(arena, found[fit], *function);
  }
  for (Fit fit = 0; fit < FIT_NONE; fit++)
    if (found[fit].count)
      return found[fit];
  return (Functions){0};
}

// A word also finds those that it begins, as `eigen` does `eigenvalues`.
static bool has_word(const char *text, const char *word) {
  for (const char *at = strstr(text, word); at; at = strstr(at + 1, word))
    if (at == text || !is_lower(at[-1]))
      return true;
  return false;
}

Functions search_summaries(Arena *arena, const Api *api, const char *words) {
  Functions all = all_functions(arena, api), found = {0};
  Strings wanted = split(arena, lower_case(arena, words), " _");
  Map seen = {0};
  EACH (each, all) {
    const Function *function = *each;
    if (!wanted.count || !function->summary || function->visibility != VISIBILITY_PUBLIC)
      continue;
    const char *family = without_mark(arena, family_of(arena, function));
    const char *text = lower_case(arena, format(arena, "%s %s", family, function->summary));
    bool has_all = true;
    EACH (word, wanted)
      has_all = has_all && has_word(text, *word);
    if (has_all && !map_put(arena, &seen, family, function))
      PUSH(arena, found, *each);
  }
  return found;
}

const char *near_function(Arena *arena, const Api *api, const char *name) {
  Functions all = all_functions(arena, api);
  Strings known = {0};
  bool has_dot = strchr(name, '.') != NULL;
  EACH (function, all) {
    const char *full = (*function)->schema->name;
    PUSH(arena, known, has_dot ? full : before_dot(arena, full));
    EACH (python, (*function)->python_names) {
      if (!has_dot)
        break;
      // Each is offered as the user began it.
      const char *functional = strstr(*python, ".functional.");
      if (functional && starts_with(name, "F."))
        PUSH(arena, known, format(arena, "F%s", functional + strlen(".functional")));
      else
        PUSH(arena, known, *python + (starts_with(name, "torch.") ? 0 : strcspn(*python, ".") + 1));
    }
  }
  return near_miss(arena, name, known);
}
