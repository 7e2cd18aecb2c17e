#include "upgrade/verdict.h"

#include "ir/compare.h"

typedef struct {
  const Form *form; // NULL if the call does not fit
  int conversions;
  const char *altered; // how its meaning differs there, if it does
} Fit;

static bool may_omit(const Slot *slot) {
  return slot->parameter && slot->parameter->default_value;
}

static bool is_filled(const Slot *slot, const Slot **slots, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (slots[i] == slot)
      return true;
  return false;
}

static bool takes(const Slot *slot, const char *label) {
  return label ? slot->label && same(slot->label, label) : slot->positional;
}

bool place_arguments(const Form *form, Strings labels, const Slot **slots) {
  for (size_t i = 0; i < labels.count; i++) {
    slots[i] = NULL;
    EACH (slot, form->arguments)
      if (!slots[i] && takes(slot, labels.items[i]) && !is_filled(slot, slots, i) &&
          !(form->ordered_labels && i && slot < slots[i - 1]))
        slots[i] = slot;
    if (!slots[i])
      return false;
  }
  EACH (slot, form->arguments)
    if (!may_omit(slot) && !is_filled(slot, slots, labels.count))
      return false;
  return true;
}

// Two names are one thing renamed if neither stands on the other side.
static const char *altered_argument(Arena *arena, const Form *from, const Slot *given,
                                    const Form *to, const Slot *slot) {
  const Parameter *was = given->parameter, *now = slot->parameter;
  if (!was || !now)
    return NULL;
  if (!same(was->name, now->name) &&
      (find_parameter(to->function, was->name) || find_parameter(from->function, now->name)))
    return format(arena, "what was passed as %s is now taken as %s", was->name, now->name);
  if (was->type->optional && !now->type->optional)
    return format(arena, "%s can no longer be None", now->name);
  return NULL;
}

static const char *altered_default(Arena *arena, const Form *from, const Slot *omitted) {
  const Parameter *now = omitted->parameter, *was = find_parameter(from->function, now->name);
  return was && !same_default(was->default_value, now->default_value)
             ? format(arena, "%s has another default", now->name)
             : NULL;
}

static Fit fit_call(Arena *arena, const Call *call, const Form *to) {
  Strings labels = {0};
  EACH (given, call->given)
    PUSH(arena, labels, given->by_label ? given->slot->label : NULL);
  const Slot **slots = arena_alloc(arena, (labels.count + 1) * sizeof(Slot *));
  if (!place_arguments(to, labels, slots))
    return (Fit){0};
  Fit fit = {.form = to};
  for (size_t i = 0; i < labels.count; i++) {
    const Slot *given = call->given.items[i].slot, *slot = slots[i];
    const char *altered = altered_argument(arena, call->form, given, to, slot);
    if (!same(given->type, slot->type)) {
      fit.conversions++;
      bool accepted = contains(slot->accepts, given->type);
      if (!accepted && !contains(slot->coerces, given->type) && !contains(slot->coerces, "*"))
        return (Fit){0};
      if (!accepted && !altered)
        altered = format(arena, "a %s is now taken as a %s", given->type, slot->type);
    }
    fit.altered = fit.altered ? fit.altered : altered;
  }
  EACH (slot, to->arguments)
    if (!fit.altered && !is_filled(slot, slots, labels.count))
      fit.altered = altered_default(arena, call->form, slot);
  return fit;
}

static Verdict loud(const char *reason) {
  return (Verdict){.breaks = true, .reason = reason};
}

static Verdict silent(const char *reason) {
  return (Verdict){true, true, reason};
}

Verdict worse(Verdict a, Verdict b) {
  return b.breaks + b.silent > a.breaks + a.silent ? b : a;
}

static Verdict judge_results(Arena *arena, const Form *from, Fit fit) {
  const Form *to = fit.form;
  Verdict verdict = fit.altered ? silent(fit.altered) : (Verdict){0};
  if (from->results.count != to->results.count)
    return loud("it has another number of results");
  for (size_t i = 0; i < to->results.count; i++) {
    const Returned *was = &from->results.items[i], *now = &to->results.items[i];
    if (!same(was->type, now->type))
      return loud("a result has another type");
    const char *old_role = was->result ? role_of(was->result) : NULL;
    const char *role = now->result ? role_of(now->result) : NULL;
    if (old_role && role && !same(old_role, role) &&
        (has_result(to->function, old_role) || has_result(from->function, role)))
      verdict =
          worse(verdict, silent(format(arena, "the result that was %s is now %s", old_role, role)));
    if (was->label && !(now->label && same(was->label, now->label)))
      verdict = worse(verdict, loud(format(arena, "no result has the label %s", was->label)));
  }
  return verdict;
}

static const char *name_of(const Form *form) {
  return form->function->schema->name;
}

static bool is_beaten(Fit fit, Fit by) {
  if (!by.form || fit.conversions != by.conversions)
    return by.form && fit.conversions > by.conversions;
  return fit.form->yields && !by.form->yields;
}

typedef struct {
  Fit own;            // to the call's own operator
  VECTOR(Fit) rivals; // the others that the compiler may choose
} Choice;

static Choice resolve(Arena *arena, const Usage *usage, const Call *call) {
  Choice choice = {0};
  const Forms *namesakes = map_get(&usage->by_name, call->form->name);
  for (int own = 1; namesakes && own >= 0; own--)
    EACH (form, *namesakes) {
      Fit fit = same(name_of(*form), name_of(call->form)) == own ? fit_call(arena, call, *form)
                                                                 : (Fit){0};
      if (fit.form && own)
        choice.own = fit;
      else if (fit.form && !is_beaten(fit, choice.own))
        PUSH(arena, choice.rivals, fit);
    }
  return choice;
}

static bool is_rival(Choice choice, const Form *form) {
  EACH (rival, choice.rivals)
    if (same(name_of(rival->form), name_of(form)))
      return true;
  return false;
}

// A new overload that stands in for a removed one is that one, under another overload's name.
static bool replaces(const Language *language, const Form *form, const Form *old) {
  return !map_get(&language->after.functions, name_of(old)) &&
         !map_get(&language->before.functions, name_of(form)) &&
         same(form->function->family, old->function->family);
}

Verdict judge_call(Arena *arena, const Language *language, const Call *call) {
  const Form *form = call->form;
  Choice now = resolve(arena, &language->after, call);
  Choice was = now.rivals.count ? resolve(arena, &language->before, call) : (Choice){0};
  EACH (rival, now.rivals) {
    if (replaces(language, rival->form, form))
      return judge_results(arena, form, *rival);
    if (!is_rival(was, rival->form))
      return silent(
          format(arena, "a call of %s may now go to %s", form->name, name_of(rival->form)));
  }
  if (now.own.form)
    return judge_results(arena, form, now.own);
  const Spelling *spelling = map_get(&language->after.functions, name_of(form));
  if (spelling)
    EACH (kept, spelling->forms)
      if (same((*kept)->name, form->name))
        return loud(format(arena, "%s takes other arguments", form->name));
  return loud(
      format(arena, spelling ? "it can no longer be called as %s" : "%s is gone", form->name));
}

// The calls give what is required and the first few of the rest, by position and then by label.
Verdict judge_form(Arena *arena, const Language *language, const Form *form) {
  Verdict verdict = {0};
  size_t optional = 0;
  EACH (slot, form->arguments)
    optional += may_omit(slot);
  for (int labelled = 0; labelled < 2; labelled++)
    for (size_t most = 0; most <= optional; most++) {
      Call call = {.form = form};
      size_t taken = 0;
      EACH (slot, form->arguments)
        if (!may_omit(slot) || taken++ < most)
          PUSH(arena, call.given,
               ((GivenArgument){slot, slot->label && (labelled || !slot->positional)}));
      verdict = worse(verdict, judge_call(arena, language, &call));
    }
  return verdict;
}

Verdict judge_function(Arena *arena, const Language *language, const char *name) {
  Verdict verdict = {0};
  const Spelling *spelling = map_get(&language->before.functions, name);
  Arena scratch = {0}; // nearly every call is fine, and leaves nothing to keep
  if (spelling)
    EACH (form, spelling->forms)
      verdict = worse(verdict, judge_form(&scratch, language, *form));
  if (verdict.reason)
    verdict.reason = format(arena, "%s", verdict.reason);
  arena_free(&scratch);
  return verdict;
}
