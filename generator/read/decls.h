// The facts about one libtorch, whichever source they came from. A snapshot stores exactly this.
#pragma once

#include "base/map.h"
#include "read/schema.h"

typedef struct {
  const Schema *schema;
  Strings tags, backends; // sorted; these and `module` come from the YAML alone
  const char *module;
  bool derived; // by an `autogen` key
} Operator;

typedef struct {
  const char *name;
  int value;
} Enumerator;

typedef struct {
  const char *name;
  VECTOR(Enumerator) members;
} Enumeration;

typedef struct {
  const char *version; // NULL without headers
  bool has_yaml;
  VECTOR(Operator *) operators;
  Map by_name;
  VECTOR(Enumeration) enums;
  Strings queries;    // at::hasCUDA
  Strings predicates; // at::Tensor::is_cuda
} Decls;

// Returns NULL, after reporting both places, if the name is taken.
Operator *add_operator(Context *context, Decls *decls, const Schema *schema);

// With --keep-going, a failure of these only skips the operator. The second also adds it.
const Schema *parse_operator(Context *context, const char *source, Location where);
Operator *declare_operator(Context *context, Decls *decls, const char *source, Location where);

Enumeration *add_enumeration(Arena *arena, Decls *decls, const char *name);

// Puts everything in the one order that makes output independent of the input's.
void sort_decls(Decls *decls);

// Checks that both describe one release, and adds what only the YAML knows to `headers`.
bool merge_sources(Context *context, Decls *headers, const Decls *yaml, const char *yaml_path);

// Is this a YAML of extension operators alone?
bool is_extension(const Decls *decls);
void add_extension(Context *context, Decls *decls, const Decls *extension);
