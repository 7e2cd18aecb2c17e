// The checked-in tables of libtorch-decls/: types, names, shared names and the runtime.
#pragma once

#include "ir/ir.h"
#include "read/yaml.h"

typedef struct {
  Operator declaration;
  Origin origin;
  Home home;
  Role role;
  const char *doc, *method, *kernel, *short_name, *owner, *class_name;
  const char *subtype, *alias, *same_type;
  bool property, internal, fallback, non_escaping;
} RuntimeEntry;

typedef VECTOR(RuntimeEntry) RuntimeEntries;

typedef struct {
  Enumeration members;
  Home home;
} RuntimeEnum;

typedef struct {
  const char *types_path;
  // Each maps text to text.
  Map kinds, enum_arguments, words, member_names, member_prefixes;
  Strings type_names;
  Map short_names;
  Pairs short_name_rows;
  Map shared_names; // the operators that have their family's name
  Map second_names; // of an operator or a namespace, for when the first is taken
  VECTOR(RuntimeEnum) enums;
  VECTOR(Object *) objects;
  RuntimeEntries runtime, callbacks;
  Groups namespaces, parts;
  Abi abi;
} Tables;

// `extra_names` is a project's own map of short names, or NULL. Its rows win.
Tables *load_tables(Context *context, const Node *extra_names);

// The part of load_tables that reads runtime.yaml, runtime/ and abi.yaml.
void load_runtime(Context *context, Tables *tables);

const char *table_path(Context *context, const char *name);

// Adds the has*() queries and is_*() predicates of a libtorch to the runtime's functions.
void add_header_functions(Context *context, Tables *tables, const Decls *decls);
