// Short names. One depends on the operator's own name and overload and on the table, and never
// on which other operators exist, so an upgrade renames nothing.
#ifndef ATENBIND_IR_NAMES_H
#define ATENBIND_IR_NAMES_H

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

// The name that an operator's overloads share: `sum` for `sum.dim_IntList`.
const char *family_name(Arena *arena, const Schema *schema);

// Reports any two functions that some spelling of their names would confuse.
void check_collisions(Context *context, const Api *api);

#endif
