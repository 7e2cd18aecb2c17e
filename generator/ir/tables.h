// The checked-in tables of libtorch-decls/: types, names, shared names and the runtime.
#ifndef ATENBIND_IR_TABLES_H
#define ATENBIND_IR_TABLES_H

#include "ir/ir.h"
#include "read/yaml.h"

typedef struct {
  Operator declaration;
  Origin origin;
  const char *doc, *method, *kernel, *feature;
  bool property, internal, fallback;
} RuntimeEntry;

typedef struct {
  const char *types_path;
  // Each maps text to text.
  Map kinds, enum_arguments, words, member_names, member_prefixes;
  Strings type_names;
  Map short_names;
  Pairs short_name_rows;
  Map shared_names; // the operators that have their family's name
  VECTOR(Enumeration) enums;
  VECTOR(RuntimeEntry) runtime;
} Tables;

// `extra_names` is a project's own map of short names, or NULL. Its rows win.
Tables *load_tables(Context *context, const Node *extra_names);

// Adds the has*() queries and is_*() predicates of a libtorch to the runtime's functions.
void add_header_functions(Context *context, Tables *tables, const Decls *decls);

#endif
