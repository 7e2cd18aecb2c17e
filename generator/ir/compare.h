// What differs between two releases, and what that does to code written for the older one.
#ifndef ATENBIND_IR_COMPARE_H
#define ATENBIND_IR_COMPARE_H

#include "ir/ir.h"

// How code in some language depends on a signature, beyond its name and required types.
typedef struct {
  bool names_arguments;      // it may give a required argument by name
  bool orders_defaults;      // it may give a defaulted argument by position
  bool always_takes_options; // it passes something for the defaulted arguments, if there are any
} Callers;

typedef struct {
  const Function *before, *after; // one is NULL for an added or a removed operator
  Strings details;                // of a change, in words; none if no binding can tell
} Change;

typedef VECTOR(Change) Changes;

typedef struct {
  const char *enumeration, *name;
  const Member *before, *after; // one is NULL for an added or a removed member
} MemberChange;

typedef struct {
  Changes added, removed, changed;
  VECTOR(MemberChange) members;
  Strings runtime_added, runtime_removed; // queries and predicates
} Comparison;

Comparison compare_apis(Arena *arena, const Api *before, const Api *after);
bool breaks_callers(const Change *change, Callers callers);

#endif
