// From the types and defaults of a schema to those of the IR.
#ifndef ATENBIND_IR_TYPES_H
#define ATENBIND_IR_TYPES_H

#include "ir/tables.h"

typedef struct {
  Arena *arena;
  const Tables *tables;
  Api *api;
  Map by_key, enums;
  const char *feature; // of the function whose types are being resolved, or NULL
} TypeSet;

// Adds the enums and objects to `api`. Its types are added as they are first resolved.
TypeSet open_types(Arena *arena, const Tables *tables, const Decls *decls, Api *api);

// These return NULL and set `problem` for what they cannot express.
const Type *resolve_type(TypeSet *types, const Argument *argument, bool is_result,
                         const char **problem);
const Default *decode_default(TypeSet *types, const Parameter *parameter, const Literal *literal,
                              const char **problem);

#endif
