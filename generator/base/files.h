// Paths, and whole files in and out.
#pragma once

#include "base/context.h"

enum { LARGEST_INPUT_MIB = 32 };

typedef struct {
  const char *data; // ends with a NUL that `length` does not count; NULL after a failure
  size_t length;
} Bytes;

// An absolute `path` is returned as it is.
const char *path_join(Arena *arena, const char *folder, const char *path);
const char *path_parent(Arena *arena, const char *path);
const char *path_name(Arena *arena, const char *path);

// Is this a relative path of plain parts, which cannot lead out of a folder?
bool path_stays_inside(const char *path);

// The absolute path with no links or dots, or NULL if nothing is there.
const char *real_path(Arena *arena, const char *path);

// The way from the current folder up to the root of its git repository, or NULL outside one.
const char *repository_root(Arena *arena);

bool make_folder(Arena *arena, const char *path); // and its parents
bool is_file(const char *path);
bool is_folder(const char *path);

// The sorted names in a folder, without the hidden ones. A missing folder has none.
Strings list_folder(Arena *arena, const char *folder);

// Reports a failure, or a file over LARGEST_INPUT_MIB.
Bytes read_file(Context *context, const char *path);

// As read_file, for UTF-8 text. Drops a byte-order mark, and refuses a binary file.
const char *read_text(Context *context, const char *path);

bool file_holds(const char *path, Bytes content);

// A file is replaced in two steps, so that it is never seen half written: stage_file writes it
// beside its place, and commit_file moves it there. Both report their failures.
const char *staging_path(Arena *arena, const char *path);
bool stage_file(Context *context, const char *path, Bytes content);
bool commit_file(Context *context, const char *path);

// Both steps at once. A file that already holds `content` is left alone.
bool write_file(Context *context, const char *path, const char *content);
