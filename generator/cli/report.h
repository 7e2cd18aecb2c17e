// The report of `atenbind diff`: a comparison, with what it means in each language.
#ifndef ATENBIND_CLI_REPORT_H
#define ATENBIND_CLI_REPORT_H

#include "ir/compare.h"

typedef struct {
  const char *name; // as callers in that language write it
  bool breaks;
} Impact;

typedef struct {
  const Change *change;
  const Function *function; // the new one, if there is one
  VECTOR(Impact) impacts;   // one for each language
} Item;

typedef VECTOR(Item) Items;

typedef struct {
  const char *old_label, *new_label;
  Strings languages;
  Items added, removed, changed;
  Comparison comparison;
} Report;

void print_json_report(Context *context, const Report *report);
void print_prose_report(Context *context, const Report *report, bool markdown);

#endif
