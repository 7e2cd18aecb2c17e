// The one description of the IR's fields, which both `atenbind ir` and the targets receive.
#ifndef ATENBIND_IR_EXPORT_H
#define ATENBIND_IR_EXPORT_H

#include "ir/ir.h"

// Receives the IR as nested records and arrays. `key` is NULL for an array's item.
typedef struct Sink Sink;
struct Sink {
  void (*open_record)(Sink *sink, const char *key, const char *record);
  void (*open_array)(Sink *sink, const char *key);
  // `identity` is what `refer` may later name the record by, or NULL.
  void (*close_record)(Sink *sink, const void *identity);
  void (*close_array)(Sink *sink);
  void (*text)(Sink *sink, const char *key, const char *value); // NULL is absent
  void (*flag)(Sink *sink, const char *key, bool value);
  void (*integer)(Sink *sink, const char *key, int value);
  // A record that was closed earlier. Where records cannot be shared, `name` stands for it.
  void (*refer)(Sink *sink, const char *key, const void *identity, const char *name);
};

void export_api(Arena *arena, const Api *api, Sink *sink);
void export_function(Arena *arena, Sink *sink, const Function *function);
void export_json(Arena *arena, const Api *api, FILE *stream);

#endif
