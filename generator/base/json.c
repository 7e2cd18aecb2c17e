#include "base/json.h"

static void put_string(FILE *stream, const char *string) {
  fputc('"', stream);
  for (; *string; string++) {
    if (*string == '"' || *string == '\\')
      fputc('\\', stream);
    if ((unsigned char)*string < ' ')
      fprintf(stream, "\\u%04x", (unsigned)*string);
    else
      fputc(*string, stream);
  }
  fputc('"', stream);
}

static void start_value(Json *json, const char *key) {
  if (json->depth)
    fprintf(json->stream, "%s\n%*s", json->has_items ? "," : "", 2 * json->depth, "");
  if (key) {
    put_string(json->stream, key);
    fputs(": ", json->stream);
  }
  json->has_items = true;
}

void json_open(Json *json, const char *key, char bracket) {
  start_value(json, key);
  fputc(bracket, json->stream);
  json->depth++;
  json->has_items = false;
}

void json_close(Json *json, char bracket) {
  json->depth--;
  if (json->has_items)
    fprintf(json->stream, "\n%*s", 2 * json->depth, "");
  fputc(bracket, json->stream);
  json->has_items = true;
  if (!json->depth)
    fputc('\n', json->stream);
}

void json_number(Json *json, const char *key, const char *spelling) {
  start_value(json, key);
  fputs(spelling, json->stream);
}

void json_string(Json *json, const char *key, const char *string) {
  start_value(json, key);
  if (string)
    put_string(json->stream, string);
  else
    fputs("null", json->stream);
}

void json_strings(Json *json, const char *key, Strings strings) {
  json_open(json, key, '[');
  EACH (string, strings)
    json_string(json, NULL, *string);
  json_close(json, ']');
}

void json_bool(Json *json, const char *key, bool value) {
  start_value(json, key);
  fputs(value ? "true" : "false", json->stream);
}
