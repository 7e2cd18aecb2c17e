#include "read/snapshot.h"

#include "base/files.h"

static const char MAGIC[] = "atenbind-snapshot ";

static void add_line(Text *text, const char *key, Strings words) {
  if (words.count)
    text_printf(text, "  %s %s\n", key, join(text->arena, words, " "));
}

const char *print_snapshot(Arena *arena, const Decls *decls) {
  Text text = {.arena = arena};
  text_printf(&text, "%s%d\n", MAGIC, SNAPSHOT_FORMAT);
  if (decls->version)
    text_printf(&text, "version %s\n", decls->version);
  if (decls->has_yaml)
    text_add(&text, "with-yaml\n");
  EACH (enumeration, decls->enums)
    EACH (member, enumeration->members)
      text_printf(&text, "enum %s %s %d\n", enumeration->name, member->name, member->value);
  EACH (query, decls->queries)
    text_printf(&text, "query %s\n", *query);
  EACH (predicate, decls->predicates)
    text_printf(&text, "predicate %s\n", *predicate);
  EACH (op, decls->operators) {
    text_printf(&text, "operator %s\n", (*op)->schema->text);
    add_line(&text, "tags", (*op)->tags);
    add_line(&text, "backends", (*op)->backends);
    if ((*op)->module)
      text_printf(&text, "  module %s\n", (*op)->module);
  }
  text_add(&text, "end\n");
  return text_string(&text);
}

typedef struct {
  Context *context;
  Decls *decls;
  Operator *op; // that indented lines add to
  Operator rejected;
  Location where;
} Reader;

static bool is_version(const char *text) {
  for (const char *c = text; *c; c++)
    if (!is_word(*c) && !strchr(".+-", *c))
      return false;
  return true;
}

static bool all_names(Strings words) {
  EACH (word, words)
    if (!is_identifier(*word))
      return false;
  return true;
}

static bool read_enumerator(Reader *reader, Strings words) {
  char *end;
  long value = strtol(words.items[2], &end, 10);
  words.count--;
  if (*end || value < 0 || value > INT8_MAX || !all_names(words))
    return false;
  Enumeration *enumeration = add_enumeration(reader->context->arena, reader->decls, words.items[0]);
  EACH (member, enumeration->members)
    if (member->value == value || same(member->name, words.items[1]))
      error_at(reader->context, reader->where, "this name or value of %s is declared twice",
               enumeration->name);
  PUSH(reader->context->arena, enumeration->members, ((Enumerator){words.items[1], (int)value}));
  return true;
}

static bool read_fact(Reader *reader, const char *key, Strings words) {
  Decls *decls = reader->decls;
  if (same(key, "version") && words.count == 1 && !decls->version)
    return is_version(decls->version = words.items[0]);
  if (same(key, "enum") && words.count == 3)
    return read_enumerator(reader, words);
  if (!all_names(words))
    return false;
  if (same(key, "with-yaml") && !words.count)
    decls->has_yaml = true;
  else if (same(key, "query") && words.count == 1 && starts_with(words.items[0], "has"))
    PUSH(reader->context->arena, decls->queries, words.items[0]);
  else if (same(key, "predicate") && words.count == 1)
    PUSH(reader->context->arena, decls->predicates, words.items[0]);
  else if (same(key, "tags") && reader->op)
    reader->op->tags = words;
  else if (same(key, "backends") && reader->op)
    reader->op->backends = words;
  else if (same(key, "module") && reader->op && words.count == 1)
    reader->op->module = words.items[0];
  else
    return false;
  return true;
}

static void read_line(Reader *reader, const char *line) {
  Context *context = reader->context;
  if (starts_with(line, "operator ")) {
    Location where = reader->where;
    where.column += (int)strlen("operator ");
    Operator *op = declare_operator(context, reader->decls, line + strlen("operator "), where);
    reader->op = op ? op : &reader->rejected;
    return;
  }
  Strings words = split(context->arena, line, " \t");
  if (words.count && words.items[0][0] != '#' &&
      !read_fact(reader, words.items[0], (Strings){words.items + 1, words.count - 1, 0}))
    error_at(context, reader->where, "this is not a line of a snapshot: '%.60s'", line);
}

static bool check_format(Context *context, Strings lines, const char *path) {
  Location where = {path, 1, 1};
  if (!lines.count) {
    error_at(context, IN_FILE(path), "the snapshot is empty");
    return false;
  }
  const char *first = lines.items[0];
  long number = starts_with(first, MAGIC) ? strtol(first + strlen(MAGIC), NULL, 10) : 0;
  if (number < 1)
    error_at(context, where, "this is not a snapshot: it does not start with '%s%d'", MAGIC,
             SNAPSHOT_FORMAT);
  else if (number > SNAPSHOT_FORMAT)
    error_at(context, where,
             "this snapshot has the newer format %ld, and this atenbind reads up to format %d; "
             "upgrade atenbind",
             number, SNAPSHOT_FORMAT);
  return number == SNAPSHOT_FORMAT;
}

Decls *parse_snapshot(Context *context, const char *text, const char *path) {
  Reader reader = {.context = context, .decls = NEW(context->arena, Decls)};
  Strings lines = split_lines(context->arena, text);
  while (lines.count && !lines.items[lines.count - 1][strspn(lines.items[lines.count - 1], " \t")])
    lines.count--;
  if (!check_format(context, lines, path))
    return reader.decls;
  if (!same(lines.items[lines.count - 1], "end")) {
    error_at(context, (Location){path, (int)lines.count, 1},
             "the snapshot is truncated: its last line is not 'end'");
    return reader.decls;
  }
  for (size_t i = 1; i + 1 < lines.count; i++) {
    reader.where = (Location){path, (int)i + 1, 1};
    read_line(&reader, lines.items[i]);
  }
  sort_decls(reader.decls);
  return reader.decls;
}

Decls *read_snapshot(Context *context, const char *path) {
  const char *text = read_text(context, path);
  return text ? parse_snapshot(context, text, path) : NEW(context->arena, Decls);
}
