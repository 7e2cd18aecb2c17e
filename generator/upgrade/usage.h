// How programs in one language can call one release: what `atenbind diff` judges by.
#pragma once

#include "emit/target.h"

typedef struct {
  const Parameter *parameter; // NULL for one that the binding adds, such as C's options
  const char *type;
  const char *label; // that it may be given by, or NULL
  bool positional;
  Strings accepts; // the other types that keep their meaning here
  Strings coerces; // those that compile and do not; "*" is any
} Slot;

typedef struct {
  const Result *result;
  const char *type, *label;
} Returned;

// One way to call a function. A method's receiver is its first argument.
typedef struct {
  const Function *function;
  const char *name; // with its owner, if it has one: `Tensor.add`
  Strings also;     // the other words that its callers write
  VECTOR(Slot) arguments;
  VECTOR(Returned) results;
  bool is_method;
  bool inline_labels;  // labels stand in the call's own parentheses
  bool ordered_labels; // and keep their order
  bool yields;         // to another form that a call fits as well
} Form;

typedef VECTOR(const Form *) Forms;

typedef struct {
  const char *name; // as the report gives it
  Forms forms;
} Spelling;

typedef struct {
  Strings suffixes; // of the language's sources
  Forms forms;
  Map by_name;   // Forms
  Map functions; // Spelling, by the schema's name
  Map members;   // text, by `Enum.Member`
} Usage;

// Reads the target's `usage`, or works it out from its signatures. Reports errors to the context.
Usage read_usage(Context *context, const TargetSpec *spec, const Api *api);

// The forms of a function in a target that has no `usage`.
Forms guess_forms(Arena *arena, Target *target, const Function *function, const char *name);
