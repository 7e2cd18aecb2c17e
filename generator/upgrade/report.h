// The report of `atenbind diff`: a comparison, with what it means in each language.
#pragma once

#include "ir/compare.h"
#include "upgrade/verdict.h"

typedef struct {
  const char *name; // as callers in that language write it
  Verdict verdict;
} Impact;

typedef struct {
  const char *path, *language;
  int line;
  Verdict verdict;
} Use;

typedef struct {
  const char *name;           // of the operator or query, or `Enum.Member`
  const char *cause;          // the same for all that changed in one way; NULL if it is harmless
  Change change;              // of a function
  const MemberChange *member; // or of an enum
  VECTOR(Impact) impacts;     // one for each language
  VECTOR(Use) uses;
  bool accepted; // the project has reviewed its break
} Item;

typedef VECTOR(Item *) Items;

// Of a version such as 1.4.2.
typedef enum { VERSION_MAJOR, VERSION_MINOR, VERSION_PATCH } VersionPart;

typedef struct {
  const char *old_label, *new_label;
  VECTOR(Language) languages;
  Items added, removed, changed; // operators
  Items queries, members;
  Items deprecated;    // operators and members that were not before
  const char *version; // of the package, or NULL
  VersionPart raised;  // by all the changes, whichever of them the sources use
  const char *used_in; // the folder whose sources chose the items, or NULL
  size_t searched;     // files there
  size_t unsure;       // calls there that may mean a broken overload, or one that is not
} Report;

// Fills in the items. The languages must be there.
void find_items(Arena *arena, Report *report, const Api *before, const Api *after);

// Keeps the items that the sources in `folder` name, and adds their uses.
void keep_used(Context *context, Report *report, const char *folder);

const char *version_part_name(VersionPart part);

Items all_items(Arena *arena, const Report *report);

// The new function if there is one, else the old, and NULL for an enum's member.
const Function *function_of(const Item *item);

// The worst over its uses, if the sources were searched, and else over the languages.
Verdict verdict_of(const Item *item);

void print_json_report(Context *context, const Report *report);
void print_prose_report(Context *context, const Report *report, bool markdown);
