// A target without `usage` has only a `signature` and the flags of `callers`. Its spelling of one
// argument or result is the signature of an invented function that has nothing else.
#include "upgrade/usage.h"

typedef struct {
  Arena *arena;
  Target *target;
  const Function *function;
  const char *signature;
  Callers callers;
} Guess;

static Function *copy_of(const Guess *guess) {
  Function *copy = NEW(guess->arena, Function);
  *copy = *guess->function;
  return copy;
}

static Function *bare_copy(const Guess *guess) {
  Function *copy = copy_of(guess);
  memset(&copy->parameters, 0, sizeof copy->parameters);
  memset(&copy->results, 0, sizeof copy->results);
  Schema *schema = NEW(guess->arena, Schema);
  *schema = *copy->schema;
  schema->text = copy->plain_schema = copy->c_signature =
      ""; // or a signature that quotes them would always differ
  copy->schema = schema;
  copy->id = 0;
  copy->receiver = NULL;
  copy->overloadable = false;
  return copy;
}

// Where the target shows no type, the IR's must do.
static const char *spell_type(const Guess *guess, const Function *with, const Type *type) {
  const char *spelling = try_spelling(guess->target, "signature", with);
  return format(guess->arena, "%s %s", type->plain->key, *spelling ? spelling : type->key);
}

static const char *spell_argument(const Guess *guess, const Type *type, bool defaulted) {
  static const Default none = {.kind = DEFAULT_NONE};
  Function *copy = bare_copy(guess);
  PUSH(guess->arena, copy->parameters,
       ((Parameter){"x", "x", type, .default_value = defaulted ? &none : NULL}));
  return spell_type(guess, copy, type);
}

static Slot slot_of(const Guess *guess, const Parameter *parameter) {
  bool defaulted = parameter->default_value;
  bool named = guess->callers.names_arguments;
  Slot slot = {parameter, spell_argument(guess, parameter->type, defaulted),
               defaulted || named ? parameter->short_name : NULL,
               .positional = !defaulted || guess->callers.orders_defaults};
  if (defaulted)
    PUSH(guess->arena, slot.accepts, spell_argument(guess, parameter->type, false));
  return slot;
}

static bool depends_on(const Guess *guess, const Function *changed) {
  const char *signature = try_spelling(guess->target, "signature", changed);
  return *signature && !same(signature, guess->signature);
}

static bool labels_results(const Guess *guess) {
  if (!guess->callers.names_arguments || guess->function->results.count < 2)
    return false;
  Function *copy = copy_of(guess);
  memset(&copy->results, 0, sizeof copy->results);
  EACH (result, guess->function->results) {
    Result unnamed = *result;
    unnamed.name = NULL;
    PUSH(guess->arena, copy->results, unnamed);
  }
  return depends_on(guess, copy);
}

static Form *function_form(const Guess *guess, const char *name) {
  Arena *arena = guess->arena;
  Form *form = NEW(arena, Form);
  *form = (Form){guess->function, name, .inline_labels = guess->callers.names_arguments};
  bool has_options = false;
  for (int defaulted = 0; defaulted < 2; defaulted++)
    EACH (parameter, guess->function->parameters)
      if ((parameter->default_value != NULL) == defaulted) {
        has_options = defaulted;
        PUSH(arena, form->arguments, slot_of(guess, parameter));
      }
  if (has_options && guess->callers.always_takes_options)
    PUSH(arena, form->arguments, ((Slot){.type = "options", .positional = true}));
  bool labelled = labels_results(guess);
  EACH (result, guess->function->results) {
    Function *copy = bare_copy(guess);
    PUSH(arena, copy->results,
         ((Result){NULL, "result", result->type, result->is_argument ? result->aliases : NULL,
                   .is_argument = result->is_argument}));
    PUSH(arena, form->results,
         ((Returned){result, spell_type(guess, copy, result->type),
                     labelled && result->name ? result->short_name : NULL}));
  }
  return form;
}

static Form *method_form(Arena *arena, const Form *function, const char *word) {
  const Parameter *receiver = function->function->receiver;
  Form *form = NEW(arena, Form);
  *form = *function;
  form->name = format(arena, "%s.%s", receiver->type->name, word);
  form->is_method = true;
  memset(&form->arguments, 0, sizeof form->arguments);
  PUSH(arena, form->arguments, ((Slot){receiver, receiver->type->name, .positional = true}));
  EACH (slot, function->arguments)
    if (slot->parameter != receiver)
      PUSH(arena, form->arguments, *slot);
  return form;
}

Forms guess_forms(Arena *arena, Target *target, const Function *function, const char *name) {
  Guess guess = {arena, target, function, .callers = target_callers(target)};
  guess.signature = try_spelling(target, "signature", copy_of(&guess));
  Forms forms = {0};
  const Form *form = function_form(&guess, name);
  PUSH(arena, forms, form);
  Function *without = copy_of(&guess);
  without->receiver = NULL;
  if (function->receiver && depends_on(&guess, without))
    PUSH(arena, forms,
         method_form(arena, form, strrchr(name, '.') ? strrchr(name, '.') + 1 : name));

  // Its shared name is what the target would call it if that were its own.
  without = copy_of(&guess);
  without->overloadable = false;
  if (function->overloadable && depends_on(&guess, without)) {
    without->short_name = format(arena, "%s%s", function->family,
                                 function->variant == VARIANT_IN_PLACE ? "_in_place" : "");
    Form *shared = NEW(arena, Form);
    *shared = *form;
    shared->name = try_spelling(target, "name", without);
    if (*shared->name)
      PUSH(arena, forms, shared);
  }
  return forms;
}
