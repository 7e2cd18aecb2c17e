#include "emit/output.h"

#include "emit/lock.h"
#include "emit/marks.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

typedef struct {
  const Output *output;
  Manifest found;
} Folder;

static const char *place(Context *context, const Output *output, const char *path) {
  return path_join(context->arena, output->folder, path);
}

OutputFile output_file(const char *path, Bytes content) {
  return (OutputFile){path, content, hash_string(path) ^ hash_string(content.data)};
}

void add_file(Arena *arena, Output *output, OutputFile file) {
  map_put(arena, &output->by_path, file.path, file.path);
  PUSH(arena, output->files, file);
}

Manifest manifest_of(Arena *arena, const Output *output) {
  Manifest manifest = {.version = ATENBIND_VERSION, .shared = output->shared};
  uint64_t digest = output->inputs;
  EACH (file, output->files) {
    PUSH(arena, manifest.paths, file->path);
    digest += file->hash;
  }
  manifest.digest = format(arena, "%016" PRIx64, digest);
  return manifest;
}

Strings stale_paths(Arena *arena, const Output *output, Strings listed) {
  Strings stale = {0};
  EACH (path, listed)
    if (!map_get(&output->by_path, *path) && is_file(path_join(arena, output->folder, *path)))
      PUSH(arena, stale, *path);
  return stale;
}

// A file is atenbind's if the manifest lists it or it has the mark. Any other may be the only copy.
static bool replaces_only_ours(Context *context, const Output *output) {
  Strings listed = read_manifest(context, output->folder, false).paths;
  Map ours = {0};
  EACH (path, listed)
    map_put(context->arena, &ours, *path, *path);
  bool ok = true;
  EACH (file, output->files) {
    const char *path = place(context, output, file->path);
    if (map_get(&ours, file->path) || !is_file(path) || file_holds(path, file->content))
      continue;
    const char *text = read_file(context, path).data;
    if (text && !is_marked(context->arena, text))
      error_at(context, IN_FILE(path),
               "atenbind did not write this file, and would replace it. Move it or delete it");
    ok = ok && text && is_marked(context->arena, text);
  }
  return ok;
}

// The manifest names each file before it exists, so that the run after a kill can clean up.
static bool stage(Context *context, Folder *folder, Strings *staged, Tally *tally) {
  const Output *output = folder->output;
  const char *manifest = place(context, output, MANIFEST_FILE);
  folder->found = read_manifest(context, output->folder, true);
  unlink(staging_path(context->arena, manifest));
  EACH (path, folder->found.paths)
    unlink(staging_path(context->arena, place(context, output, *path)));
  if (output->dropped)
    return true;
  Manifest both = folder->found.text ? folder->found : (Manifest){.version = ATENBIND_VERSION};
  EACH (file, output->files)
    PUSH(context->arena, both.paths, file->path);
  if (!write_file(context, manifest, print_manifest(context->arena, both)))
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
  if (folder->found.text)
    write_file(context, manifest, folder->found.text);
  else
    unlink(manifest);
}

static bool remove_stale(Context *context, const Folder *folder, Tally *tally) {
  const Output *output = folder->output;
  Strings stale = stale_paths(context->arena, output, folder->found.paths);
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
  const char *manifest = place(context, output, MANIFEST_FILE);
  if (!output->dropped)
    return write_file(context, manifest,
                      print_manifest(context->arena, manifest_of(context->arena, output)));
  unlink(manifest);
  rmdir(output->folder); // unless other files are there
  return true;
}

static bool write_locked(Context *context, Outputs outputs, Tally *tally) {
  VECTOR(Folder) folders = {0};
  Strings staged = {0};
  bool ok = true;
  EACH (output, outputs)
    ok = replaces_only_ours(context, *output) && ok;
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

bool write_outputs(Context *context, Outputs outputs, Tally *tally) {
  Locks locks = lock_outputs(context->arena, outputs, true);
  bool ok = write_locked(context, outputs, tally);
  unlock_outputs(locks);
  return ok;
}
