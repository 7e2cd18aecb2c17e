// The report as text for a terminal, or as Markdown for a pull request.
#include "upgrade/outline.h"

// GitHub takes 65,536 characters, of which some are left for the author.
enum { LONGEST_MARKDOWN = 60000, LONGEST_OPEN_LIST = 12, LONGEST_CAUSE = 300, WIDTH = 100 };

typedef struct {
  Arena *arena;
  Text text;
  const Report *report;
  bool markdown;
  bool tables; // of each language's names
  size_t most; // items of any one list
} Writer;

#define SAY(writer, ...) text_printf(&(writer)->text, __VA_ARGS__)

// Causes quote defaults, and uses name files, which may both hold anything.
static const char *prose(const Writer *writer, const char *text) {
  Text escaped = {.arena = writer->arena};
  for (const char *c = text; *c; c++) {
    if (writer->markdown && c - text > LONGEST_CAUSE && (unsigned char)*c < 128)
      return format(writer->arena, "%s...", text_string(&escaped));
    bool inside_word = *c == '_' && c > text && is_lower(c[-1]) && is_lower(c[1]);
    if (writer->markdown && strchr("\\`*_|<>[]&@#$~", *c) && !inside_word)
      text_add(&escaped, "\\");
    text_add_bytes(&escaped, (unsigned char)*c < ' ' ? "?" : c, 1);
  }
  return text_string(&escaped);
}

static const char *code(const Writer *writer, const char *name) {
  return writer->markdown ? format(writer->arena, strchr(name, '`') ? "``` %s ```" : "`%s`", name)
                          : name;
}

static const char *counted(const Writer *writer, size_t count, const char *noun) {
  return format(writer->arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *verdict_word(Verdict verdict) {
  return verdict.silent ? " (breaks silently)" : verdict.breaks ? " (breaks)" : "";
}

static const char *broken_languages(const Writer *writer, const Entry *entry) {
  const Report *report = writer->report;
  Strings names = {0};
  for (size_t i = 0; i < report->languages.count; i++) {
    size_t count = 0;
    EACH (item, entry->items)
      count += verdict_in(report, *item, i).breaks;
    const char *name = report->languages.items[i].name;
    if (count)
      PUSH(writer->arena, names,
           count < entry->items.count ? format(writer->arena, "%s (%zu)", name, count) : name);
  }
  return names.count ? join(writer->arena, names, ", ") : "nothing";
}

static void print_names(Writer *writer, Items items) {
  size_t column = WIDTH;
  for (size_t i = 0; i < items.count && i <= writer->most; i++) {
    const char *name = i < writer->most ? code(writer, items.items[i]->name)
                                        : format(writer->arena, "and %zu more", items.count - i);
    bool wraps = column + strlen(name) + 2 > WIDTH;
    SAY(writer, "%s%s%s",
        !i      ? ""
        : wraps ? ",\n"
                : ", ",
        wraps && !writer->markdown ? "    " : "", name);
    column = (wraps ? 4 : column + 2) + strlen(name);
  }
  SAY(writer, "\n");
}

static void print_table(Writer *writer, Items items) {
  const Report *report = writer->report;
  if (writer->markdown) {
    SAY(writer, "| Name |");
    EACH (language, report->languages)
      SAY(writer, " %s |", prose(writer, language->name));
    SAY(writer, "\n|---|");
    for (size_t i = 0; i < report->languages.count; i++)
      SAY(writer, "---|");
    SAY(writer, "\n");
  }
  EACH (item, items) {
    SAY(writer, writer->markdown ? "| %s |" : "    %s:", code(writer, (*item)->name));
    for (size_t i = 0; i < report->languages.count; i++) {
      const Impact *impact = &(*item)->impacts.items[i];
      // That a removal breaks goes without saying.
      const char *verdict =
          (*item)->change.after || impact->verdict.silent ? verdict_word(impact->verdict) : "";
      if (writer->markdown)
        SAY(writer, " %s%s |", code(writer, impact->name), verdict);
      else
        SAY(writer, "%s %s %s%s", i ? "," : "", report->languages.items[i].name, impact->name,
            verdict);
    }
    SAY(writer, "\n");
  }
}

static size_t count_uses(Items items) {
  size_t count = 0;
  EACH (item, items)
    count += (*item)->uses.count;
  return count;
}

static void print_uses(Writer *writer, Items items) {
  size_t shown = 0;
  EACH (item, items)
    EACH (use, (*item)->uses)
      if (shown++ < writer->most)
        SAY(writer, "%s%s:%d: %s%s\n", writer->markdown ? "- " : "    ", prose(writer, use->path),
            use->line, code(writer, (*item)->name),
            use->verdict.breaks ? verdict_word(use->verdict) : " (still fine)");
  if (shown > writer->most)
    SAY(writer, "- and %zu more\n", shown - writer->most);
}

static bool is_deprecation(const Report *report, const Item *item) {
  EACH (each, report->deprecated)
    if (*each == item)
      return true;
  return false;
}

static void print_entry(Writer *writer, const Entry *entry, bool in_fold) {
  Items items = entry->items;
  bool is_new = same(entry->cause, "added") && !entry->breaks;
  const char *count = items.count > 1 ? format(writer->arena, " (%zu)", items.count) : "";
  if (is_deprecation(writer->report, items.items[0]))
    SAY(writer, writer->markdown ? "**%s**%s\n\n" : "  %s%s\n", prose(writer, entry->cause), count);
  else if (!is_new)
    SAY(writer, writer->markdown ? "**%s**%s: breaks %s\n\n" : "  %s%s: breaks %s\n",
        prose(writer, entry->cause), count, prose(writer, broken_languages(writer, entry)));
  else if (!function_of(items.items[0]) || function_of(items.items[0])->is_fallback)
    SAY(writer, writer->markdown ? "**added**%s\n\n" : "  added%s\n", count);
  size_t rows = writer->report->used_in ? count_uses(items) : items.count;
  bool folded = writer->markdown && !in_fold && rows > LONGEST_OPEN_LIST;
  SAY(writer, "%s", folded ? "<details><summary>Show them</summary>\n\n" : "");
  if (writer->report->used_in)
    print_uses(writer, items);
  else if (writer->tables && (writer->markdown || rows <= LONGEST_OPEN_LIST))
    print_table(writer, items);
  else
    print_names(writer, items);
  SAY(writer, "%s", folded ? "\n</details>\n\n" : writer->markdown ? "\n" : "");
}

static void print_section(Writer *writer, const Section *section) {
  SAY(writer, writer->markdown ? "### %s (%zu)\n\n" : "\n%s (%zu):\n", section->title,
      section->count);
  bool folded = writer->markdown && (section->minor || section->entries.count > LONGEST_OPEN_LIST);
  SAY(writer, "%s", folded ? "<details><summary>Show them</summary>\n\n" : "");
  for (size_t i = 0; i < section->entries.count && i < writer->most; i++)
    print_entry(writer, &section->entries.items[i], folded);
  if (section->entries.count > writer->most)
    SAY(writer, "And %s.\n\n",
        counted(writer, section->entries.count - writer->most, "more cause"));
  SAY(writer, "%s", folded ? "</details>\n\n" : "");
}

static void print_tally(Writer *writer, Items items, size_t language) {
  const Report *report = writer->report;
  const char *name = report->languages.items[language].name;
  size_t public = 0, private = 0, silent = 0, uses = 0;
  EACH (item, items) {
    const Function *function = function_of(*item);
    Verdict verdict = verdict_in(report, *item, language);
    *(function && function->visibility == VISIBILITY_PRIVATE ? &private : &public) +=
        verdict.breaks;
    silent += verdict.silent && !report->used_in;
    EACH (use, (*item)->uses) {
      uses += use->language == name && use->verdict.breaks;
      silent += use->language == name && use->verdict.silent;
    }
  }
  SAY(writer, "%s%s: %s", writer->markdown ? "- " : "  ", prose(writer, name),
      !(public + private) ? "nothing"
      : report->used_in
          ? counted(writer, uses, "use")
          : format(writer->arena, "callers of %zu public and %zu private names", public, private));
  SAY(writer, "%s\n", silent ? format(writer->arena, ", %zu of them silently", silent) : "");
}

static void print_summary(Writer *writer) {
  const Report *report = writer->report;
  Items items = all_items(writer->arena, report);
  size_t harmless = 0, silent = 0;
  Items accepted = {0};
  EACH (item, items) {
    if ((*item)->accepted)
      PUSH(writer->arena, accepted, *item);
    harmless += !(*item)->cause;
    silent += verdict_of(*item).silent;
  }
  SAY(writer, writer->markdown ? "## libtorch %s to %s\n\n" : "libtorch %s to %s\n",
      prose(writer, report->old_label), prose(writer, report->new_label));
  if (silent)
    SAY(writer, "%s can break callers silently: the old call compiles, and means something else.\n",
        counted(writer, silent, "change"));
  SAY(writer, "Operators");
  if (report->used_in)
    SAY(writer, " that are used in %s (%s)", prose(writer, report->used_in),
        counted(writer, report->searched, "source file"));
  SAY(writer, ": %zu added, %zu removed, %zu changed.\n", report->added.count,
      report->removed.count, report->changed.count);
  if (harmless)
    SAY(writer, "Of the changes, %zu %s harmless (such as int to SymInt) and not listed.\n",
        harmless, harmless == 1 ? "is" : "are");
  if (report->unsure)
    SAY(writer,
        "%s could mean an overload that breaks or one that does not; the compiler will tell.\n",
        counted(writer, report->unsure, "call"));
  SAY(writer, writer->markdown ? "\nWhat breaks:\n\n" : "What breaks:\n");
  for (size_t i = 0; i < report->languages.count; i++)
    print_tally(writer, items, i);
  SAY(writer, "%s", writer->markdown ? "\n" : "");
  if (accepted.count) {
    SAY(writer, "The project has accepted %s:\n", counted(writer, accepted.count, "break"));
    print_names(writer, accepted);
    SAY(writer, "%s", writer->markdown ? "\n" : "");
  }
  SAY(writer, "Raise the %s part of the package's version.\n", version_part_name(report->raised));
  SAY(writer, "%s", writer->markdown ? "\n" : "");
}

void print_prose_report(Context *context, const Report *report, bool markdown) {
  Sections sections = outline(context->arena, report);
  Writer writer = {context->arena, .report = report, .markdown = markdown, .tables = true,
                   .most = SIZE_MAX};
  // Markdown that is too long loses its tables, and then the ends of its lists.
  for (;;) {
    writer.text = (Text){.arena = context->arena};
    print_summary(&writer);
    EACH (section, sections)
      print_section(&writer, section);
    if (writer.most < SIZE_MAX)
      SAY(&writer, "This is cut short to fit a pull request. The other formats have it all.\n");
    if (!markdown || writer.text.length <= LONGEST_MARKDOWN || writer.most == 1)
      break;
    writer.most = writer.tables ? SIZE_MAX : writer.most == SIZE_MAX ? 512 : writer.most / 2;
    writer.tables = false;
  }
  fputs(text_string(&writer.text), context->out);
}
