// What becomes of a call that was written for the old release, when it meets the new one.
#pragma once

#include "emit/syntax.h"
#include "upgrade/usage.h"

typedef struct {
  const char *name;
  Usage before, after;
  Syntaxes syntaxes;
} Language;

// An argument of a call: a variable of the slot's type.
typedef struct {
  const Slot *slot;
  bool by_label;
} GivenArgument;

typedef struct {
  const Form *form;
  VECTOR(GivenArgument) given;
} Call;

typedef struct {
  bool breaks;
  bool silent; // it still compiles, and means something else
  const char *reason;
} Verdict;

Verdict worse(Verdict a, Verdict b);

Verdict judge_call(Arena *arena, const Language *language, const Call *call);

// The worst of every call of that form, and of every form of the function.
Verdict judge_form(Arena *arena, const Language *language, const Form *form);
Verdict judge_function(Arena *arena, const Language *language, const char *name);

// Puts arguments, each with a label or NULL, in a form's slots as its compiler would. Returns
// false if they do not go, or leave out one that is required.
bool place_arguments(const Form *form, Strings labels, const Slot **slots);
