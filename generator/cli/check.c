// atenbind check
#include "base/json.h"
#include "cli/commands.h"
#include "cli/render.h"
#include "emit/differences.h"

typedef struct {
  Differences differences;
  const char *command; // that mends them
  const char *cause;   // a sentence on the version that wrote the output, or NULL
  const char *summary;
} Finding;

static const char *mending_command(Arena *arena, const Options *options) {
  Text text = {.arena = arena};
  text_add(&text, "atenbind generate");
  EACH (word, options->flags) {
    bool plain = true;
    for (const char *c = *word; *c; c++)
      plain = plain && (is_word(*c) || strchr("+,-./:=@", *c));
    text_add(&text, plain ? " " : " '");
    for (const char *c = *word; *c; c++)
      if (*c == '\'')
        text_add(&text, "'\\''");
      else
        text_add_bytes(&text, c, 1);
    text_add(&text, plain ? "" : "'");
  }
  return text_string(&text);
}

static const char *explain_version(Arena *arena, Differences differences) {
  const char *other = differences.written_by;
  if (!other)
    return NULL;
  const char *verdict = !differences.files.count ? "Both write the same files."
                        : differences.only_version
                            ? "It differs only because of that: use one version everywhere."
                            : "That may be why some of it differs.";
  return format(arena, "The output was written by atenbind %s, and this is the %s version %s. %s",
                other, compare_versions(other, ATENBIND_VERSION) < 0 ? "later" : "earlier",
                ATENBIND_VERSION, verdict);
}

static const char *explain_kind(const char *kind) {
  return same(kind, "changed")   ? "This is not what atenbind generates."
         : same(kind, "missing") ? "atenbind generates this file, and it is missing."
         : same(kind, "stale")   ? "atenbind no longer generates this file."
                                 : "No target in the configuration writes to this folder any more.";
}

static void print_text(FILE *out, const Finding *finding) {
  EACH (file, finding->differences.files) {
    fprintf(out, "%s: %s\n%s", file->kind, file->path, file->diff ? file->diff : "");
    if (same(file->kind, "dropped"))
      fprintf(out, "  %s\n", explain_kind(file->kind));
  }
  if (finding->cause)
    fprintf(out, "%s\n", finding->cause);
  fprintf(out, "%s\n", finding->summary);
}

static void put_escaped(FILE *out, const char *text, const char *special) {
  for (; *text; text++)
    fprintf(out, strchr(special, *text) ? "%%%02X" : "%c", *text);
}

// GitHub places an annotation by its path from the repository's root. The file may be missing.
static const char *from_root(Arena *arena, const char *root, const char *path) {
  const char *real = real_path(arena, path), *parent = path_parent(arena, path);
  if (real)
    return starts_with(real, root) ? real + strlen(root) : path;
  return same(parent, path)
             ? path
             : path_join(arena, from_root(arena, root, parent), path_name(arena, path));
}

static void print_github(Context *context, const Finding *finding) {
  Arena *arena = context->arena;
  FILE *out = context->out;
  const char *root = repository_root(arena);
  root = real_path(arena, root ? root : ".");
  root = format(arena, "%s/", root ? root : "");
  // It shows only the first few errors, so the one that says what to do leads.
  fputs(finding->differences.files.count ? "::error title=atenbind check::" : "", out);
  put_escaped(out, finding->summary, "%\r\n");
  put_escaped(out, finding->cause ? format(arena, " (%s)", finding->cause) : "", "%\r\n");
  EACH (file, finding->differences.files) {
    fputs("\n::error file=", out);
    put_escaped(out, from_root(arena, root, file->path), "%\r\n:,");
    if (file->line)
      fprintf(out, ",line=%d", file->line);
    fprintf(out, ",title=%s::", file->kind);
    put_escaped(out,
                format(arena, "%s Run: %s%s%s", explain_kind(file->kind), finding->command,
                       file->diff ? "\n" : "", file->diff ? file->diff : ""),
                "%\r\n");
  }
  fputc('\n', out);
}

static void print_json(Context *context, const Finding *finding) {
  const Differences *differences = &finding->differences;
  Json json = {.stream = context->out};
  json_open(&json, NULL, '{');
  json_bool(&json, "up_to_date", !differences->files.count);
  json_open(&json, "differences", '[');
  EACH (file, differences->files) {
    json_open(&json, NULL, '{');
    json_string(&json, "kind", file->kind);
    json_string(&json, "path", file->path);
    json_number(&json, "line", file->line ? format(context->arena, "%d", file->line) : "null");
    json_close(&json, '}');
  }
  json_close(&json, ']');
  json_string(&json, "command", finding->command);
  json_string(&json, "version", ATENBIND_VERSION);
  json_string(&json, "written_by", differences->written_by);
  json_bool(&json, "only_version_differs", differences->only_version);
  json_close(&json, '}');
}

int run_check(Context *context, const Options *options) {
  Arena *arena = context->arena;
  const char *style = chosen_format(context, options, "text github json");
  Outputs outputs = {0};
  if (!render(context, options, &outputs))
    return EXIT_BAD_INPUT;
  Finding finding = {find_differences(context, outputs),
                     .command = mending_command(arena, options)};
  size_t count = finding.differences.files.count;
  finding.cause = explain_version(arena, finding.differences);
  finding.summary = count ? format(arena, "%zu %s out of date. To mend that, run: %s", count,
                                   count == 1 ? "file is" : "files are", finding.command)
                          : format(arena, "up to date: %s", folders_of(arena, outputs));
  if (same(style, "json"))
    print_json(context, &finding);
  else if (same(style, "github"))
    print_github(context, &finding);
  else
    print_text(context->out, &finding);
  return count ? EXIT_DIFFERENT : EXIT_OK;
}
