// The IR: every function that a binding offers, with all that is the same in every language
// already decided. A target only spells it. Records are in a fixed order and never change once
// build_api has returned. docs/targets-reference.md describes each field as targets see it.
#ifndef ATENBIND_IR_IR_H
#define ATENBIND_IR_IR_H

#include "read/decls.h"
#include "read/variant.h"

enum { IR_VERSION = 1 };

typedef enum {
  KIND_ANY,
  KIND_BOOL,
  KIND_BYTES,
  KIND_DEVICE,
  KIND_ENUM,
  KIND_FLOAT,
  KIND_INT,
  KIND_OBJECT,
  KIND_SCALAR,
  KIND_STRING,
  KIND_COUNT,
} Kind;

extern const char *const KIND_NAMES[KIND_COUNT];

typedef struct {
  const char *name;           // in the headers: `Float`
  const char *short_name;     // `float32`
  const char *qualified_name; // unique among all enums: `layout_sparse`
  int value;
} Member;

typedef struct {
  const char *name, *short_name;
  VECTOR(Member) members;
} Enum;

// There is one record for each key, so types compare by address.
typedef struct Type {
  const char *key;  // `optional_int_list`
  const char *name; // of the object or enum, else of the kind
  Kind kind;
  bool list, optional;
  const struct Type *element; // of a list
  const struct Type *plain;   // this type without `optional`
  const Enum *enumeration;
  const char *c_type;
  const char *c_optional_type; // the C type that can also be None or left out
  Strings features;            // of the functions that use it; "" for those that have none
} Type;

typedef enum {
  DEFAULT_NONE,
  DEFAULT_BOOL,
  DEFAULT_INT,
  DEFAULT_FLOAT,
  DEFAULT_STRING,
  DEFAULT_ENUM,
  DEFAULT_LIST,
} DefaultKind;

typedef struct Default {
  DefaultKind kind;
  const char *text; // a bool or a number as JSON spells it, or a string's own bytes
  const Member *member;
  VECTOR(struct Default) items;
} Default;

typedef struct {
  const char *name, *short_name;
  const Type *type;
  const Default *default_value;
  int size;          // the N of `int[N]`, or 0
  const char *alias; // the annotation's alias set, or NULL
  bool keyword_only, mutated;
} Parameter;

typedef struct {
  const char *name; // NULL if the schema gives none
  const char *short_name;
  const Type *type;
  const Parameter *aliases; // the parameter whose memory it may share
  bool is_argument;         // it is `aliases` itself, so the ABI does not return it
} Result;

typedef enum {
  ORIGIN_OPERATOR,
  ORIGIN_EXTENSION,
  ORIGIN_RUNTIME,
  ORIGIN_QUERY,
  ORIGIN_PREDICATE,
} Origin;

typedef enum { VISIBILITY_PUBLIC, VISIBILITY_PRIVATE, VISIBILITY_INTERNAL } Visibility;

typedef struct Function {
  const Operator *declaration;
  const Schema *schema;
  Origin origin;
  Visibility visibility;
  Variant variant;
  const char *doc;
  const char *plain_schema; // for doc comments: it does not change when an int becomes a SymInt
  const char *feature;      // that a target must list to see it, or NULL
  const char *short_name, *method_name;
  const char *family;
  bool overloadable, property;
  bool is_fallback; // the runtime has it only where libtorch has no such operator
  bool needs_pin;   // it has its family's name, and only the output's manifest can say so next time
  VECTOR(Parameter) parameters;
  VECTOR(Result) results;
  const Parameter *receiver;
  const struct Function *variants[VARIANT_COUNT];
  Strings overloads;
  uint64_t id;
  const char *symbol, *c_signature;
  const char *kernel; // its name in C++, or NULL if the shim asks libtorch's dispatcher for it
} Function;

typedef VECTOR(Function *) Functions;

typedef struct {
  const char *version; // of libtorch, or NULL
  Functions operators, runtime;
  VECTOR(Enum *) enums;
  VECTOR(Type *) types;
  Strings objects;
} Api;

#endif
