// The IR: every function that a binding offers, with all that is the same in every language
// already decided. A target only spells it. Records are in a fixed order and never change once
// build_api has returned. docs/ir.md describes each field as targets see it.
#pragma once

#include "read/decls.h"
#include "read/variant.h"

enum { IR_VERSION = 1 };

typedef enum {
  KIND_ANY,
  KIND_BOOL,
  KIND_BYTES,
  KIND_CALLBACK,
  KIND_DEVICE,
  KIND_DICT,
  KIND_ENUM,
  KIND_FLOAT,
  KIND_INT,
  KIND_LOAN,
  KIND_OBJECT,
  KIND_SCALAR,
  KIND_STRING,
  KIND_TUPLE,
  KIND_COUNT,
} Kind;

extern const char *const KIND_NAMES[KIND_COUNT];

typedef struct {
  const char *name;           // in the headers: `Float`
  const char *short_name;     // `float32`
  const char *qualified_name; // unique among all enums: `layout_sparse`
  const char *summary;
  const char *deprecated; // a sentence on what to use, or NULL
  int value;
} Member;

// Where a declaration of the runtime belongs. Any of the names may be NULL.
typedef struct {
  const char *space;
  const char *part;   // of the shim, which a build may leave out
  const char *header; // that declares its C++
  bool serves_callbacks;
} Home;

typedef struct {
  const char *name, *short_name, *summary;
  VECTOR(Member) members;
  Home home;
} Enum;

// Some of an object's values, which have methods of their own. The ABI does not tell them apart.
typedef struct {
  const char *name, *doc;
} Subtype;

typedef struct {
  const char *name, *doc;
  Home home;
  VECTOR(Subtype) subtypes;
} Object;

// A function of the host. The two internal functions fetch its arguments and deliver its results.
typedef struct {
  const char *name, *doc;
  const struct Function *signature, *receive, *reply;
  bool non_escaping; // it runs only on the caller's thread, before the call that takes it returns
} Callback;

// There is one record for each key, so types compare by address.
typedef struct Type {
  const char *key;  // `optional_int_list`
  const char *name; // of the object, enum or callback, else of the kind
  Kind kind;        // of a list, that of its innermost elements
  bool list, optional;
  const struct Type *element;        // of a list
  VECTOR(const struct Type *) items; // of a tuple; of a dict, its key and its value
  const struct Type *plain;          // this type without `optional`
  const Enum *enumeration;
  const Callback *callback;
  const char *space;
  int depth; // more than that of any type that it refers to
  const char *c_type;
  const char *c_optional_type; // the C type that can also be None or left out
  unsigned seen_with;          // has a bit for each set of features that shows it to a target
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
  const char *summary; // of an option
  int size;            // the N of `int[N]`, or 0
  const char *alias;   // the annotation's alias set, or NULL
  const char *subtype; // that it must be of
  bool takes_subtypes; // it may be of any
  bool keyword_only, mutated;
} Parameter;

typedef struct {
  const char *name; // NULL if the schema gives none
  const char *short_name;
  const Type *type;
  const Parameter *aliases; // the parameter whose memory it may share
  bool is_argument;         // it is `aliases` itself, so the ABI does not return it
  const char *subtype;
  const Parameter *same_type; // whose subtype it has
} Result;

typedef enum {
  ORIGIN_OPERATOR,
  ORIGIN_EXTENSION,
  ORIGIN_RUNTIME,
  ORIGIN_QUERY,
  ORIGIN_PREDICATE,
} Origin;

typedef enum { VISIBILITY_PUBLIC, VISIBILITY_PRIVATE, VISIBILITY_INTERNAL } Visibility;

typedef enum { ROLE_FUNCTION, ROLE_METHOD, ROLE_CONSTRUCTOR } Role;

typedef struct Function {
  const Operator *declaration;
  const Schema *schema;
  Origin origin;
  Visibility visibility;
  Variant variant;
  const char *doc;
  const char *summary;    // `doc`, or the sentence of an operator's family
  const char *link;       // to PyTorch's page
  const char *deprecated; // a sentence on what to use, or NULL
  Strings python_names;
  const char *plain_schema; // for doc comments: it does not change when an int becomes a SymInt
  Home home;
  unsigned needs; // the features that a target must list to see it
  Role role;
  const char *owner;      // the object that it is a method or a constructor of
  const char *class_name; // `ReLU`, if it stands for a class of Python's
  const char *short_name, *method_name, *alias;
  const char *family;
  bool overloadable, property, is_pure, is_infallible;
  bool is_fallback; // the runtime has it only where libtorch has no such operator
  bool needs_pin;   // it has its family's name, and only the output's manifest can say so next time
  VECTOR(Parameter) parameters;
  VECTOR(Result) results;
  const Parameter *receiver;
  const struct Function *variants[VARIANT_COUNT];
  Strings overloads;
  uint64_t id;
  const char *symbol, *c_signature;
  Strings c_types;    // of its typed function's parameters
  const char *kernel; // its name in C++, or NULL if the shim asks libtorch's dispatcher for it
} Function;

typedef VECTOR(Function *) Functions;

static inline bool is_operator(const Function *function) {
  return function->origin == ORIGIN_OPERATOR || function->origin == ORIGIN_EXTENSION;
}

// A language can add methods only to the types of the namespace that the function is in.
static inline bool has_method(const Function *function) {
  return function->visibility == VISIBILITY_PUBLIC && function->receiver &&
         same_or_absent(function->receiver->type->space, function->home.space);
}

// A namespace, or an optional part of the shim.
typedef struct {
  const char *name, *doc;
  Strings needs; // the parts that a part is built on
} Group;

typedef VECTOR(Group) Groups;
typedef VECTOR(Enumerator) Constants;

typedef struct {
  int version;
  Constants tags, flags, object_kinds;
} Abi;

typedef struct {
  const char *version; // of libtorch, or NULL
  Functions operators;
  Functions runtime, namespaced; // what is no operator, without and with a namespace
  VECTOR(Enum *) enums;
  VECTOR(Type *) types;
  VECTOR(Object *) objects;
  Groups namespaces, parts;
  Abi abi;
  const struct Recipe *recipe; // what it was built from
} Api;
