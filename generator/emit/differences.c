#include "emit/differences.h"

#include "emit/lock.h"
#include "emit/unified_diff.h"

enum { MOST_DIFFS_SHOWN = 3 };

static Difference describe(Context *context, const char *path, const char *expected, bool diff) {
  if (!is_file(path))
    return (Difference){"missing", .path = path};
  Difference difference = {"changed", path, .line = 1};
  const char *found = read_file(context, path).data;
  for (size_t i = 0; found && found[i] && found[i] == expected[i]; i++)
    difference.line += found[i] == '\n';
  if (found && diff)
    difference.diff = short_diff(context->arena, path, found, expected);
  return difference;
}

// Would today's inputs, with the files that are there, give the digest that was recorded?
static bool is_as_written(Context *context, const Output *output, Manifest found) {
  Output there = {.inputs = output->inputs};
  EACH (name, found.paths) {
    const char *path = path_join(context->arena, output->folder, *name);
    Bytes content = is_file(path) ? read_file(context, path) : (Bytes){0};
    if (!content.data)
      return false;
    add_file(context->arena, &there, output_file(*name, content));
  }
  return found.digest && same(found.digest, manifest_of(context->arena, &there).digest);
}

static void compare_files(Context *context, const Output *output, Manifest found,
                          Differences *all) {
  Arena *arena = context->arena;
  size_t start = all->files.count;
  Manifest wanted = {.version = found.version, .digest = found.digest, .shared = output->shared};
  EACH (file, output->files) {
    const char *path = path_join(arena, output->folder, file->path);
    bool diff = all->files.count - start < MOST_DIFFS_SHOWN;
    PUSH(arena, wanted.paths, file->path);
    if (!file_holds(path, file->content))
      PUSH(arena, all->files, describe(context, path, file->content.data, diff));
  }
  Strings stale = stale_paths(arena, output, found.paths);
  EACH (path, stale)
    PUSH(arena, all->files,
         ((Difference){"stale", .path = path_join(arena, output->folder, *path)}));
  // A manifest that differs only in who wrote the same files is no reason to fail.
  const char *manifest = print_manifest(arena, wanted);
  if (all->files.count == start && (!found.text || !same(manifest, print_manifest(arena, found))))
    PUSH(arena, all->files,
         describe(context, path_join(arena, output->folder, MANIFEST_FILE), manifest, true));
}

Differences find_differences(Context *context, Outputs outputs) {
  Differences all = {.only_version = true};
  Locks locks = lock_outputs(context->arena, outputs, false);
  EACH (each, outputs) {
    const Output *output = *each;
    size_t start = all.files.count;
    Manifest found = read_manifest(context, output->folder, true);
    if (output->dropped)
      PUSH(context->arena, all.files, ((Difference){"dropped", .path = output->folder}));
    else
      compare_files(context, output, found, &all);
    const char *version = found.version ? found.version : "0.1.0";
    bool other = found.text && !output->dropped && !same(version, ATENBIND_VERSION);
    if (other)
      all.written_by = version;
    if (all.files.count > start)
      all.only_version = all.only_version && other && is_as_written(context, output, found);
  }
  unlock_outputs(locks);
  all.only_version = all.only_version && all.files.count;
  return all;
}
