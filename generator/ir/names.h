// Short names. One depends on the operator's own name and overload and on the table, and never
// on which other operators exist, so an upgrade renames nothing.
#pragma once

#include "ir/tables.h"

typedef struct {
  Arena *arena;
  const Tables *tables;
  Map written; // the names that the table spells out
  Map implied; // those, and the names of their in-place and out variants
} Namer;

Namer open_namer(Arena *arena, const Tables *tables);

bool is_private(const Schema *schema);
const char *short_name(const Namer *namer, const Schema *schema);

// The name that an operator takes when its own is given away, or NULL if the table names it.
const char *yielded_name(const Namer *namer, const Schema *schema);

// The name that an operator's overloads share: `sum` for `sum.dim_IntList`.
const char *family_name(Arena *arena, const Schema *schema);

// Which of two functions that want one name is skipped by --keep-going. One that `established` has
// is kept before one that it lacks, and libtorch's before an extension's.
const Function *junior(const Decls *established, const Function *a, const Function *b);

// Reports any two functions that some spelling of their names would confuse. With `keep_going`,
// it drops the junior one.
void check_collisions(Context *context, Api *api, bool keep_going, const Decls *established);

// Renames the operators of second_names.yaml whose names another operator has too.
void give_second_names(const Namer *namer, Functions operators);
