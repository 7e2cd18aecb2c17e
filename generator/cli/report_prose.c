// The report as text for a terminal, or as Markdown for a pull request. What breaks comes first,
// harmless changes are only counted, and private operators come last.
#include "cli/report.h"

enum { LONGEST_OPEN_TABLE = 12 };

typedef struct {
  Arena *arena;
  FILE *out;
  const Report *report;
  bool markdown;
} Writer;

static bool is_harmless(const Item *item) {
  return item->change->before && item->change->after && !item->change->details.count;
}

static Items select_items(const Writer *writer, Items items, Visibility visibility) {
  Items selected = {0};
  EACH (item, items)
    if (item->function->visibility == visibility && !is_harmless(item))
      PUSH(writer->arena, selected, *item);
  return selected;
}

// Details quote defaults, which may hold anything.
static const char *prose(const Writer *writer, const char *text) {
  Text escaped = {.arena = writer->arena};
  for (; *text; text++)
    if (writer->markdown && strchr("\\`*_|<>[]&@#", *text))
      text_printf(&escaped, "\\%c", *text);
    else
      text_add_bytes(&escaped, text, 1);
  return text_string(&escaped);
}

static const char *code(const Writer *writer, const char *name) {
  return writer->markdown ? format(writer->arena, "`%s`", name) : name;
}

static void print_heading(const Writer *writer, const char *title) {
  fprintf(writer->out, writer->markdown ? "\n### %s\n\n" : "\n%s:\n", title);
}

static void print_row(const Writer *writer, const Item *item, bool with_details) {
  const char *details = prose(writer, join(writer->arena, item->change->details, "; "));
  const char *name = code(writer, item->function->schema->name);
  if (writer->markdown)
    fprintf(writer->out, with_details ? "| %s | %s |" : "| %s |%s", name, details);
  else
    fprintf(writer->out, with_details ? "  %s: %s\n   " : "  %s%s\n   ", name, details);
  for (size_t i = 0; i < item->impacts.count; i++) {
    const Impact *impact = &item->impacts.items[i];
    const char *verdict = with_details && impact->breaks ? " (breaks)" : "";
    if (writer->markdown)
      fprintf(writer->out, " %s%s |", code(writer, impact->name), verdict);
    else
      fprintf(writer->out, "%s %s %s%s", i ? "," : "", writer->report->languages.items[i],
              impact->name, verdict);
  }
  fputc('\n', writer->out);
}

static void print_table_head(const Writer *writer, bool with_details) {
  Strings languages = writer->report->languages;
  fprintf(writer->out, "| Operator |%s %s |\n|", with_details ? " Change |" : "",
          join(writer->arena, languages, " | "));
  for (size_t i = 0; i < languages.count + 1 + with_details; i++)
    fputs("---|", writer->out);
  fputc('\n', writer->out);
}

static void print_section(const Writer *writer, const char *title, Items all,
                          Visibility visibility) {
  Items items = select_items(writer, all, visibility);
  if (!items.count)
    return;
  bool with_details = items.items[0].change->details.count;
  bool folded =
      writer->markdown && (visibility == VISIBILITY_PRIVATE || items.count > LONGEST_OPEN_TABLE);
  print_heading(writer, format(writer->arena, "%s (%zu)", title, items.count));
  fputs(folded ? "<details><summary>Show them</summary>\n\n" : "", writer->out);
  if (writer->markdown)
    print_table_head(writer, with_details);
  EACH (item, items)
    print_row(writer, item, with_details);
  fputs(folded ? "\n</details>\n" : "", writer->out);
}

static size_t count_breaks(Items items, size_t language, Visibility visibility) {
  size_t count = 0;
  EACH (item, items)
    count += item->function->visibility == visibility && item->impacts.items[language].breaks;
  return count;
}

static void print_verdicts(const Writer *writer) {
  const Report *report = writer->report;
  print_heading(writer, "What breaks");
  for (size_t i = 0; i < report->languages.count; i++) {
    size_t removed = count_breaks(report->removed, i, VISIBILITY_PUBLIC);
    size_t changed = count_breaks(report->changed, i, VISIBILITY_PUBLIC);
    size_t private = count_breaks(report->removed, i, VISIBILITY_PRIVATE) +
                     count_breaks(report->changed, i, VISIBILITY_PRIVATE);
    fprintf(writer->out, "%s%s: ", writer->markdown ? "- " : "  ", report->languages.items[i]);
    if (removed + changed + private)
      fprintf(writer->out, "callers of %zu removed, %zu changed and %zu private operators\n",
              removed, changed, private);
    else
      fputs("nothing\n", writer->out);
  }
}

static void print_header_changes(const Writer *writer) {
  const Comparison *comparison = &writer->report->comparison;
  const char *bullet = writer->markdown ? "- " : "  ";
  if (comparison->members.count + comparison->runtime_added.count +
      comparison->runtime_removed.count)
    print_heading(writer, "Enums and queries");
  EACH (change, comparison->members) {
    const char *what = !change->before  ? "added"
                       : !change->after ? "removed, which breaks its users"
                                        : format(writer->arena, "is %d, was %d",
                                                 change->after->value, change->before->value);
    fprintf(writer->out, "%s%s %s\n", bullet,
            code(writer, format(writer->arena, "%s.%s", change->enumeration, change->name)), what);
  }
  EACH (name, comparison->runtime_added)
    fprintf(writer->out, "%s%s added\n", bullet, code(writer, *name));
  EACH (name, comparison->runtime_removed)
    fprintf(writer->out, "%s%s removed, which breaks its callers\n", bullet, code(writer, *name));
}

void print_prose_report(Context *context, const Report *report, bool markdown) {
  Writer writer = {context->arena, context->out, report, markdown};
  size_t harmless = 0;
  EACH (item, report->changed)
    harmless += is_harmless(item);
  fprintf(writer.out, markdown ? "## libtorch %s to %s\n\n" : "libtorch %s to %s\n",
          prose(&writer, report->old_label), prose(&writer, report->new_label));
  fprintf(writer.out, "Operators: %zu added, %zu removed, %zu changed.\n", report->added.count,
          report->removed.count, report->changed.count);
  if (harmless)
    fprintf(writer.out, "Of the changes, %zu %s harmless (such as int to SymInt) and not listed.\n",
            harmless, harmless == 1 ? "is" : "are");
  print_verdicts(&writer);
  print_section(&writer, "Changed", report->changed, VISIBILITY_PUBLIC);
  print_section(&writer, "Removed", report->removed, VISIBILITY_PUBLIC);
  print_section(&writer, "Added", report->added, VISIBILITY_PUBLIC);
  print_header_changes(&writer);
  print_section(&writer, "Private operators changed", report->changed, VISIBILITY_PRIVATE);
  print_section(&writer, "Private operators removed", report->removed, VISIBILITY_PRIVATE);
  print_section(&writer, "Private operators added", report->added, VISIBILITY_PRIVATE);
}
