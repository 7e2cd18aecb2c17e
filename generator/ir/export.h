// The one description of the IR's fields, which both `atenbind ir` and the targets receive.
#pragma once

#include "ir/ir.h"

// Receives the IR as nested records and arrays. `key` is NULL for an array's item.
typedef struct Sink Sink;
struct Sink {
  // `identity` is what `refer` names the record by, or NULL.
  void (*open_record)(Sink *sink, const char *key, const char *record, const void *identity);
  void (*open_array)(Sink *sink, const char *key);
  void (*close_record)(Sink *sink);
  void (*close_array)(Sink *sink);
  void (*text)(Sink *sink, const char *key, const char *value); // NULL is absent
  void (*flag)(Sink *sink, const char *key, bool value);
  void (*integer)(Sink *sink, const char *key, int value);
  // A record that stands elsewhere. Where records cannot be shared, `name` stands for it.
  void (*refer)(Sink *sink, const char *key, const void *identity, const char *name);
};

#define REFER(sink, key, record, label)                                                            \
  ((record) ? (sink)->refer(sink, key, record, (record)->label) : (sink)->text(sink, key, NULL))

void export_api(Arena *arena, const Api *api, Sink *sink);

// For a part of an IR that the sink has had whole: it refers to the functions, types and enums.
void export_view(Arena *arena, const Api *view, Sink *sink);

void export_strings(Sink *sink, const char *key, Strings strings);
void export_enum(Sink *sink, const Enum *enumeration);
void export_type(Sink *sink, const Type *type);
void export_function(Arena *arena, Sink *sink, const Function *function);
void export_json(Arena *arena, const Api *api, FILE *stream);

// The fields of a function's record that follow from its short name.
void export_names(Arena *arena, Sink *sink, const Function *function);
