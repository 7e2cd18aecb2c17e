// The IR as JSON. A record that stands elsewhere is referred to by its name.
#include "base/json.h"
#include "ir/export.h"

typedef struct {
  Sink sink;
  Json json;
} JsonSink;

static Json *json_of(Sink *sink) {
  return &((JsonSink *)sink)->json;
}

static void open_record(Sink *sink, const char *key, const char *record, const void *identity) {
  (void)record;
  (void)identity;
  json_open(json_of(sink), key, '{');
}

static void open_array(Sink *sink, const char *key) {
  json_open(json_of(sink), key, '[');
}

static void close_record(Sink *sink) {
  json_close(json_of(sink), '}');
}

static void close_array(Sink *sink) {
  json_close(json_of(sink), ']');
}

static void text(Sink *sink, const char *key, const char *value) {
  json_string(json_of(sink), key, value);
}

static void flag(Sink *sink, const char *key, bool value) {
  json_bool(json_of(sink), key, value);
}

static void integer(Sink *sink, const char *key, int value) {
  char digits[16];
  snprintf(digits, sizeof digits, "%d", value);
  json_number(json_of(sink), key, digits);
}

static void refer(Sink *sink, const char *key, const void *identity, const char *name) {
  (void)identity;
  text(sink, key, name);
}

void export_json(Arena *arena, const Api *api, FILE *stream) {
  JsonSink sink = {{open_record, open_array, close_record, close_array, text, flag, integer, refer},
                   {.stream = stream}};
  export_api(arena, api, &sink.sink);
}
