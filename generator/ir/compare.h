// What differs between two releases.
#pragma once

#include "ir/ir.h"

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
  Functions runtime_added, runtime_removed; // queries and predicates
} Comparison;

Comparison compare_apis(Arena *arena, const Api *before, const Api *after);

const Parameter *find_parameter(const Function *function, const char *name);
bool same_default(const Default *a, const Default *b);

// What a result stands for: its name, or that of the argument that it is. NULL if it has neither.
const char *role_of(const Result *result);
bool has_result(const Function *function, const char *role);
