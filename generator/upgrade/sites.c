#include "upgrade/sites.h"

// The text of `word` with a space on each side stands in `words`.
static bool is_one_of(Arena *arena, const Token *word, const char *words) {
  return word->kind != TOKEN_STRING && word->kind != TOKEN_END &&
         strstr(words, format(arena, " %s ", word->text));
}

static bool is_dotted(const Token *word) {
  return !word->spaced && (is_mark(word - 1, ".") || is_mark(word - 1, "::"));
}

static const Token *line_start(const Token *token) {
  while (token[-1].line == token->line)
    token--;
  return token;
}

static bool is_declared(Arena *arena, const Token *word) {
  return !is_dotted(word) &&
         (is_one_of(arena, word - 1, " const def fn fun func let mutable rec type use val var ") ||
          is_one_of(arena, word + 1, " := <- = ") || (is_mark(word + 1, "::") && word[1].spaced) ||
          (is_mark(word - 1, ")") && same(line_start(word)->text, "func")));
}

Scope read_scope(Arena *arena, Tokens tokens) {
  Scope scope = {.arena = arena};
  bool importing = false;
  EACH (token, tokens) {
    if (token->kind == TOKEN_STRING && importing) {
      const char *name = strrchr(token->text, '/') ? strrchr(token->text, '/') + 1 : token->text;
      bool renamed = token[-1].line == token->line && !is_one_of(arena, token - 1, " import ( ");
      map_put(arena, &scope.imported, renamed ? "" : name, token);
    }
    if (token->kind == TOKEN_WORD && same(token->text, "import"))
      importing = true;
    else if (importing && token->kind != TOKEN_STRING && !is_mark(token, "("))
      importing = token->kind == TOKEN_WORD && token[1].kind == TOKEN_STRING;
    if (token->kind != TOKEN_WORD || !is_declared(arena, token))
      continue;
    bool bound = is_one_of(arena, token - 1, " let var mutable ") && is_mark(token + 1, "=");
    if (bound || !is_one_of(arena, token - 1, " ( , ")) // not a label
      map_put(arena, &scope.declared, token->text,
              bound && !map_get(&scope.declared, token->text) ? token + 2 : tokens.items);
  }
  return scope;
}

static bool opens(const Token *token) {
  return token->kind == TOKEN_MARK && strchr("([{", *token->text);
}

static bool closes(const Token *token) {
  return token->kind == TOKEN_MARK && (strchr(")]}", *token->text) || same(token->text, "|]"));
}

// Can the expression that starts here be of that type? Only a literal, or a name for one, says no.
static bool can_be(const Scope *scope, const Token *value, const Type *type) {
  const Token *named = value->kind == TOKEN_WORD && !is_mark(value + 1, ".") && !opens(value + 1)
                           ? map_get(&scope->declared, value->text)
                           : NULL;
  value = named && named->kind != TOKEN_END ? named : value;
  value += is_mark(value, "-");
  if (type->kind == KIND_ANY)
    return true;
  if (is_mark(value, "[") || is_mark(value, "[|")) {
    bool nested = is_mark(value + 1, "[") || is_mark(value + 1, "[|");
    return type->list && (nested || can_be(&(Scope){0}, value + 1, type->element));
  }
  // A literal that starts a longer expression says nothing of its type.
  bool whole = value[1].line != value->line || closes(value + 1) || is_mark(value + 1, ",") ||
               is_mark(value + 1, ";");
  Kind kind = type->list ? KIND_COUNT : type->kind;
  if (whole && value->kind == TOKEN_STRING)
    return kind == KIND_STRING;
  if (whole && (value->kind == TOKEN_INT || value->kind == TOKEN_FLOAT))
    return kind == KIND_SCALAR || kind == KIND_FLOAT ||
           (kind == KIND_INT && value->kind == TOKEN_INT);
  if (whole && (same(value->text, "true") || same(value->text, "false")))
    return kind == KIND_SCALAR || kind == KIND_BOOL;
  return true;
}

typedef struct {
  Strings labels;
  VECTOR(const Token *) values;
} Written;

static void add_argument(Arena *arena, Written *written, const Token *start) {
  start += is_mark(start, "?");
  bool labelled = start->kind == TOKEN_WORD && (is_mark(start + 1, ":") || is_mark(start + 1, "="));
  PUSH(arena, written->labels, labelled ? start->text : NULL);
  PUSH(arena, written->values, start + (labelled ? 2 : 0));
}

// In parentheses, or in F# a single one without them.
static bool read_arguments(Arena *arena, const Token *at, Written *written) {
  if (!is_mark(at, "(")) {
    bool starts_value = at->kind != TOKEN_MARK || opens(at) || is_mark(at, "-");
    if (at->line != at[-1].line || !starts_value)
      return false;
    PUSH(arena, written->labels, NULL);
    PUSH(arena, written->values, at);
    return true;
  }
  for (int depth = 0; at->kind != TOKEN_END; at++) {
    depth += opens(at) - closes(at);
    if (!depth)
      return true;
    if (depth == 1 && (is_mark(at, ",") || (is_mark(at, "(") && !written->values.count)) &&
        !closes(at + 1))
      add_argument(arena, written, at + 1);
  }
  return false;
}

static bool read_call(const Scope *scope, const Token *word, Call *call) {
  Arena *arena = scope->arena;
  Written written = {0};
  if (call->form->is_method) {
    PUSH(arena, written.labels, NULL);
    PUSH(arena, written.values, word - 1);
  }
  Written rest = {0};
  if (!read_arguments(arena, word + 1, &rest))
    return false;
  for (size_t i = 0; i < rest.values.count; i++) {
    PUSH(arena, written.labels, rest.labels.items[i]);
    PUSH(arena, written.values, rest.values.items[i]);
  }
  const Slot **slots = arena_alloc(arena, (written.labels.count + 1) * sizeof(Slot *));
  if (!place_arguments(call->form, written.labels, slots))
    return false;
  for (size_t i = 0; i < written.labels.count; i++) {
    if (slots[i]->parameter && !can_be(scope, written.values.items[i], slots[i]->parameter->type))
      return false;
    PUSH(arena, call->given, ((GivenArgument){slots[i], written.labels.items[i] != NULL}));
  }
  return true;
}

static bool is_owner(const Form *form, const char *qualifier) {
  size_t length = strlen(qualifier);
  const char *dot = strrchr(form->name, '.');
  if (form->is_method || !dot || !length || (size_t)(dot - form->name) < length)
    return false;
  const char *start = dot - length;
  return strncmp(start, qualifier, length) == 0 && (start == form->name || start[-1] == '.');
}

// What stands before the dot tells a method from a function, and both from another library's.
static Forms by_qualifier(const Scope *scope, const Token *word, Forms namesakes) {
  bool dotted = is_dotted(word), owned = false, has_methods = false;
  const char *qualifier = dotted && word[-2].kind == TOKEN_WORD ? word[-2].text : "";
  EACH (form, namesakes) {
    owned = owned || is_owner(*form, qualifier);
    has_methods = has_methods || (*form)->is_method;
  }
  bool is_type = is_upper(*qualifier) && namesakes.items[0]->inline_labels &&
                 !is_dotted(word - 2) && !map_get(&scope->declared, qualifier);
  bool foreign =
      dotted ? !owned && *qualifier && (is_type || map_get(&scope->imported, qualifier))
             : map_get(&scope->declared, word->text) || (has_methods && !is_mark(word + 1, "("));
  Forms forms = {0};
  EACH (form, namesakes)
    if (!foreign &&
        (owned ? is_owner(*form, qualifier) : (*form)->is_method == (dotted && has_methods)))
      PUSH(scope->arena, forms, *form);
  return forms;
}

static bool has_foreign_label(Arena *arena, const Token *word, Forms forms) {
  Written written = {0};
  read_arguments(arena, word + 1, &written);
  EACH (label, written.labels) {
    bool known = !*label;
    EACH (form, forms)
      EACH (slot, (*form)->arguments)
        known = known || (slot->label && same(slot->label, *label));
    if (!known)
      return true;
  }
  return false;
}

Readings read_site(const Scope *scope, const Token *word, Forms namesakes) {
  Forms forms = by_qualifier(scope, word, namesakes);
  Readings readings = {0};
  EACH (form, forms) {
    Reading reading = {{.form = *form}, .exact = true};
    if ((*form)->inline_labels && read_call(scope, word, &reading.call))
      PUSH(scope->arena, readings, reading);
  }
  if (readings.count || !forms.count ||
      (forms.items[0]->inline_labels && has_foreign_label(scope->arena, word, forms)))
    return readings;
  EACH (form, forms)
    PUSH(scope->arena, readings, ((Reading){.call.form = *form}));
  return readings;
}
