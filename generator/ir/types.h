// From the types and defaults of a schema to those of the IR.
#pragma once

#include "ir/tables.h"

typedef struct {
  Arena *arena;
  const Tables *tables;
  Api *api;
  Map by_key, enums, objects, callbacks;
} TypeSet;

// Adds the enums and objects to `api`. Its types are added as they are first resolved.
TypeSet open_types(Arena *arena, const Tables *tables, const Decls *decls, Api *api);

// A custom class of libtorch's: `__torch__.torch.classes.quantized.LinearPackedParamsBase`.
bool is_custom_class(SchemaType type);

// These return NULL and set `problem` for what they cannot express.
const Type *resolve_type(TypeSet *types, const Argument *argument, bool is_result,
                         const char **problem);
// The second also returns NULL, with no problem, if callers must give the argument themselves.
const Default *decode_default(TypeSet *types, const Parameter *parameter, const Literal *literal,
                              const char **problem);
