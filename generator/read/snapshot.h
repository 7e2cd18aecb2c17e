// A snapshot: the facts about one libtorch as sorted lines of text, in FOLDER/snapshot.txt.
// docs/commands.md describes the format.
#pragma once

#include "read/decls.h"

#define SNAPSHOT_FILE "snapshot.txt"
enum { SNAPSHOT_FORMAT = 1 };

const char *print_snapshot(Arena *arena, const Decls *decls);

// Both report errors to the context. `path` names the text in messages.
Decls *parse_snapshot(Context *context, const char *text, const char *path);
Decls *read_snapshot(Context *context, const char *path);
