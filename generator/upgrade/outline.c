#include "upgrade/outline.h"

typedef enum { PART_SILENT, PART_PUBLIC, PART_PRIVATE } Part;

Verdict verdict_in(const Report *report, const Item *item, size_t language) {
  Verdict verdict = report->used_in ? (Verdict){0} : item->impacts.items[language].verdict;
  EACH (use, item->uses)
    if (use->language == report->languages.items[language].name)
      verdict = worse(verdict, use->verdict);
  return verdict;
}

static Part part_of(const Item *item) {
  const Function *function = function_of(item);
  if (verdict_of(item).silent)
    return PART_SILENT;
  return function && function->visibility == VISIBILITY_PRIVATE ? PART_PRIVATE : PART_PUBLIC;
}

static int compare_entries(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  if (a->breaks != b->breaks)
    return a->breaks ? -1 : 1;
  if (a->items.count != b->items.count)
    return a->items.count > b->items.count ? -1 : 1;
  return strcmp(a->cause, b->cause);
}

static Entry *entry_for(Arena *arena, Section *section, const char *cause) {
  EACH (entry, section->entries)
    if (same(entry->cause, cause))
      return entry;
  PUSH(arena, section->entries, (Entry){.cause = cause});
  return &section->entries.items[section->entries.count - 1];
}

Sections outline(Arena *arena, const Report *report) {
  const struct {
    const char *title;
    Items items;
    Part part;
  } plan[] = {
      {"Compiles, and means something else", all_items(arena, report), PART_SILENT},
      {"Changed", report->changed, PART_PUBLIC},
      {"Removed", report->removed, PART_PUBLIC},
      {"Deprecated", report->deprecated, PART_PUBLIC},
      {"Enums", report->members, PART_PUBLIC},
      {"Queries", report->queries, PART_PUBLIC},
      {"Added", report->added, PART_PUBLIC},
      {"Private operators changed", report->changed, PART_PRIVATE},
      {"Private operators removed", report->removed, PART_PRIVATE},
      {"Private operators deprecated", report->deprecated, PART_PRIVATE},
      {"Private operators added", report->added, PART_PRIVATE},
  };
  Sections sections = {0};
  for (size_t i = 0; i < COUNT(plan); i++) {
    Section section = {plan[i].title, .minor = plan[i].part == PART_PRIVATE && !report->used_in};
    EACH (item, plan[i].items)
      if ((*item)->cause && part_of(*item) == plan[i].part) {
        Entry *entry = entry_for(arena, &section, (*item)->cause);
        PUSH(arena, entry->items, *item);
        entry->breaks = entry->breaks || verdict_of(*item).breaks;
        section.count++;
      }
    SORT(section.entries, compare_entries);
    if (section.count)
      PUSH(arena, sections, section);
  }
  return sections;
}
