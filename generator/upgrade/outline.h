// The report in the order that a person reads it: what breaks silently, then what breaks, and
// private operators last. Each section has one entry for each cause.
#pragma once

#include "upgrade/report.h"

typedef struct {
  const char *cause;
  Items items;
  bool breaks;
} Entry;

typedef struct {
  const char *title;
  bool minor; // few readers need it
  size_t count;
  VECTOR(Entry) entries;
} Section;

typedef VECTOR(Section) Sections;

// Without the harmless changes, and without empty sections.
Sections outline(Arena *arena, const Report *report);

// The verdict in one language: of the item's uses in it, if the sources were searched.
Verdict verdict_in(const Report *report, const Item *item, size_t language);
