#include "emit/output.h"

#include "emit/unified_diff.h"

#include <errno.h>
#include <unistd.h>

enum { MOST_DIFFS_SHOWN = 3 };

static const char *place(Context *context, const Output *output, const char *path) {
  return path_join(context->arena, output->folder, path);
}

static Strings read_manifest(Context *context, const Output *output) {
  const char *manifest = place(context, output, MANIFEST_FILE);
  const char *text = is_file(manifest) ? read_text(context, manifest) : NULL;
  Strings lines = split_lines(context->arena, text ? text : ""), paths = {0};
  for (size_t i = 0; i < lines.count; i++) {
    const char *line = lines.items[i];
    if (path_stays_inside(line) && *line != '#')
      PUSH(context->arena, paths, line);
    else if (*line && *line != '#')
      warning_at(context, (Location){manifest, (int)i + 1, 1},
                 "ignoring a path that is not inside this folder");
  }
  return paths;
}

static const char *print_manifest(Arena *arena, const Output *output, Strings earlier) {
  Strings paths = {0};
  EACH (path, earlier)
    PUSH(arena, paths, *path);
  EACH (file, output->files)
    PUSH(arena, paths, file->path);
  sort_unique(&paths);
  return format(arena, "# The files that atenbind wrote here.\n%s\n", join(arena, paths, "\n"));
}

static Strings stale_paths(Context *context, const Output *output, Strings listed) {
  Strings stale = {0};
  EACH (path, listed)
    if (!map_get(&output->by_path, *path) && is_file(place(context, output, *path)))
      PUSH(context->arena, stale, *path);
  return stale;
}

typedef struct {
  const Output *output;
  Strings listed; // by the manifest that was found
  bool had_manifest;
} Folder;

// The manifest names each file before it exists, so that the run after a kill can clean up.
static bool stage(Context *context, Folder *folder, Strings *staged, Tally *tally) {
  const Output *output = folder->output;
  const char *manifest = place(context, output, MANIFEST_FILE);
  folder->had_manifest = is_file(manifest);
  folder->listed = read_manifest(context, output);
  unlink(staging_path(context->arena, manifest));
  EACH (path, folder->listed)
    unlink(staging_path(context->arena, place(context, output, *path)));
  if (!write_file(context, manifest, print_manifest(context->arena, output, folder->listed)))
    return false;
  EACH (file, output->files) {
    const char *path = place(context, output, file->path);
    if (file_holds(path, file->content))
      tally->unchanged++;
    else if (stage_file(context, path, file->content))
      PUSH(context->arena, *staged, path);
    else
      return false;
  }
  return true;
}

static void restore_manifest(Context *context, const Folder *folder) {
  const char *manifest = place(context, folder->output, MANIFEST_FILE);
  if (folder->had_manifest)
    write_file(context, manifest, print_manifest(context->arena, &(Output){0}, folder->listed));
  else
    unlink(manifest);
}

static bool remove_stale(Context *context, const Folder *folder, Tally *tally) {
  const Output *output = folder->output;
  Strings stale = stale_paths(context, output, folder->listed);
  EACH (path, stale) {
    if (unlink(place(context, output, *path)) != 0) {
      error_at(context, IN_FILE(place(context, output, *path)), "cannot remove this stale file: %s",
               strerror(errno));
      return false;
    }
    tally->removed++;
    const char *parent = path_parent(context->arena, *path);
    while (!same(parent, ".") && rmdir(place(context, output, parent)) == 0)
      parent = path_parent(context->arena, parent);
  }
  return write_file(context, place(context, output, MANIFEST_FILE),
                    print_manifest(context->arena, output, (Strings){0}));
}

bool write_outputs(Context *context, Outputs outputs, Tally *tally) {
  VECTOR(Folder) folders = {0};
  Strings staged = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < outputs.count; i++) {
    PUSH(context->arena, folders, (Folder){.output = outputs.items[i]});
    ok = stage(context, &folders.items[i], &staged, tally);
  }
  if (!ok) {
    EACH (path, staged)
      unlink(staging_path(context->arena, *path));
    EACH (folder, folders)
      restore_manifest(context, folder);
    return false;
  }
  EACH (path, staged)
    ok = commit_file(context, *path) && ok;
  tally->written = staged.count;
  EACH (folder, folders)
    ok = ok && remove_stale(context, folder, tally);
  return ok;
}

static size_t check_file(Context *context, const char *path, Bytes expected, bool show_diff) {
  if (file_holds(path, expected))
    return 0;
  fprintf(context->out, "%s: %s\n", is_file(path) ? "changed" : "missing", path);
  Bytes found = is_file(path) && show_diff ? read_file(context, path) : (Bytes){0};
  if (found.data)
    fputs(short_diff(context->arena, path, found.data, expected.data), context->out);
  return 1;
}

size_t check_output(Context *context, const Output *output) {
  size_t differences = 0;
  EACH (file, output->files)
    differences += check_file(context, place(context, output, file->path), file->content,
                              differences < MOST_DIFFS_SHOWN);
  Strings stale = stale_paths(context, output, read_manifest(context, output));
  EACH (path, stale)
    fprintf(context->out, "stale: %s\n", place(context, output, *path));
  differences += stale.count;
  const char *manifest = print_manifest(context->arena, output, (Strings){0});
  return differences ? differences
                     : check_file(context, place(context, output, MANIFEST_FILE),
                                  (Bytes){manifest, strlen(manifest)}, true);
}
