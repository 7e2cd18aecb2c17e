// An operator's schema as it is written: `add.Tensor(Tensor self, Tensor other) -> Tensor`.
// Nothing here knows what a type means. Every name is an ASCII identifier, every string is UTF-8
// with no raw control character, and printing a schema and parsing it again changes nothing.
#pragma once

#include "base/context.h"

enum { LONGEST_SCHEMA = 8192, LONGEST_NAME = 128, MOST_ARGUMENTS = 64, MOST_RESULTS = 32 };
enum { DEEPEST_TYPE = 6 }; // of tuples and dicts, of lists, and of a default's lists

typedef enum {
  LITERAL_WORD, // None, True, contiguous_format
  LITERAL_INT,
  LITERAL_FLOAT,
  LITERAL_STRING,
  LITERAL_LIST,
} LiteralKind;

typedef struct Literal {
  LiteralKind kind;
  const char *text;   // as written, less the spaces
  const char *string; // with its escapes decoded
  VECTOR(struct Literal) items;
} Literal;

// `Tensor(a!)?[3]?` is base, annotation and suffix.
typedef struct SchemaType {
  const char *base;       // with its items, if it has any: `Dict(str, Tensor)`, `(int, int)`
  const char *annotation; // between the parentheses, or NULL
  const char *suffix;
  size_t annotation_at; // how much of the suffix stands before the annotation
  VECTOR(struct SchemaType) items;
} SchemaType;

typedef struct {
  SchemaType type;
  const char *name; // NULL for a result that has none
  const Literal *default_value;
  bool keyword_only;
  int offset; // in the schema's source text
} Argument;

typedef VECTOR(Argument) Arguments;

typedef struct {
  const char *space; // NULL for aten
  const char *base;
  const char *overload; // "" for none
  const char *name;     // all three: `myops::scale.out`
  const char *text;     // the whole schema in canonical spelling
  Arguments arguments, results;
  Location where;
} Schema;

// Returns NULL after reporting an error. `where` is the place of the source's first character.
Schema *parse_schema(Context *context, const char *source, Location where);

// Sets `name` and `text` from the other fields.
void print_schema(Arena *arena, Schema *schema);
const char *print_type(Arena *arena, SchemaType type);

// The operator's struct in libtorch's `at::_ops`: `add_Tensor`.
const char *kernel_name(Arena *arena, const Schema *schema);
