#include "base/files.h"

#include "../../targets/shim/system/loading.h"
#include "base/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_separator(char letter) {
  return letter && strchr(SEPARATORS, letter);
}

const char *path_join(Arena *arena, const char *folder, const char *path) {
  if (is_separator(*path) || sys_is_absolute(path) || same(folder, "."))
    return path;
  return format(arena, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", path);
}

static size_t without_slashes(const char *path, size_t length) {
  while (length > 1 && is_separator(path[length - 1]))
    length--;
  return length;
}

static size_t name_start(const char *path) {
  size_t start = without_slashes(path, strlen(path));
  while (start && !is_separator(path[start - 1]))
    start--;
  return start;
}

const char *path_parent(Arena *arena, const char *path) {
  size_t start = name_start(path);
  return start ? copy_bytes(arena, path, without_slashes(path, start)) : ".";
}

const char *path_name(Arena *arena, const char *path) {
  const char *name = path + name_start(path);
  return copy_bytes(arena, name, strcspn(name, SEPARATORS));
}

bool path_stays_inside(const char *path) {
  for (const char *part = path;; part++) {
    size_t length = strcspn(part, "/");
    if (strspn(part, ".") >= length)
      return false;
    for (; length; length--, part++)
      if ((unsigned char)*part < ' ' || *part == '\\' || (IS_WINDOWS && *part == ':'))
        return false;
    if (!*part)
      return true;
  }
}

const char *real_path(Arena *arena, const char *path) {
  char real[LONGEST_PATH];
  return sys_real_path(path, real) ? format(arena, "%s", real) : NULL;
}

const char *repository_root(Arena *arena) {
  for (const char *folder = ".", *real; (real = real_path(arena, folder));
       folder = path_join(arena, folder, "..")) {
    if (sys_exists(path_join(arena, folder, ".git"))) // a file, in a worktree or submodule
      return folder;
    const char *above = real_path(arena, path_join(arena, folder, ".."));
    if (!above || same(above, real))
      break;
  }
  return NULL;
}

bool is_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

Strings list_folder(Arena *arena, const char *folder) {
  Strings names = {0};
  DIR *listing = opendir(folder);
  if (!listing)
    return names;
  for (struct dirent *entry; (entry = readdir(listing));)
    if (entry->d_name[0] != '.')
      PUSH(arena, names, copy_bytes(arena, entry->d_name, strlen(entry->d_name)));
  closedir(listing);
  sort_unique(&names);
  return names;
}

Bytes read_file(Context *context, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    error_at(context, IN_FILE(path), "cannot read this file: %s", strerror(errno));
    return (Bytes){0};
  }
  const size_t limit = (size_t)LARGEST_INPUT_MIB << 20;
  Text text = {.arena = context->arena};
  char chunk[65536];
  for (size_t count; text.length <= limit && (count = fread(chunk, 1, sizeof chunk, file));)
    text_add_bytes(&text, chunk, count);
  int failure = ferror(file) ? errno : 0;
  fclose(file);
  if (failure)
    error_at(context, IN_FILE(path), "cannot read this file: %s", strerror(failure));
  else if (text.length > limit)
    error_at(context, IN_FILE(path), "the file is over the limit of %d MiB", LARGEST_INPUT_MIB);
  else
    return (Bytes){text_string(&text), text.length};
  return (Bytes){0};
}

const char *read_text(Context *context, const char *path) {
  Bytes bytes = read_file(context, path);
  if (!bytes.data)
    return NULL;
  if (strlen(bytes.data) != bytes.length) {
    error_at(context, IN_FILE(path), "this is not UTF-8 text: it holds a NUL byte");
    return NULL;
  }
  return bytes.data + (starts_with(bytes.data, "\xEF\xBB\xBF") ? 3 : 0);
}

bool file_holds(const char *path, Bytes content) {
  FILE *file = fopen(path, "rb");
  if (!file)
    return false;
  char chunk[65536];
  size_t done = 0, count;
  while ((count = fread(chunk, 1, sizeof chunk, file)) && count <= content.length - done &&
         memcmp(chunk, content.data + done, count) == 0)
    done += count;
  bool equal = !count && done == content.length && !ferror(file);
  fclose(file);
  return equal;
}

bool make_folder(Arena *arena, const char *path) {
  if (is_folder(path))
    return true;
  const char *parent = path_parent(arena, path);
  return (same(parent, path) || make_folder(arena, parent)) &&
         (make_one_folder(path) || (errno == EEXIST && is_folder(path)));
}

const char *staging_path(Arena *arena, const char *path) {
  return path_join(arena, path_parent(arena, path),
                   format(arena, ".%s.atenbind-new", path_name(arena, path)));
}

static bool write_new(const char *path, Bytes content) {
  unlink(path);
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (file < 0)
    return false;
  for (size_t done = 0; done < content.length;) {
    ssize_t count = write(file, content.data + done, content.length - done);
    if (count < 0) {
      int failure = errno;
      close(file);
      errno = failure;
      return false;
    }
    done += (size_t)count;
  }
  return close(file) == 0;
}

static bool give_up(Context *context, const char *path) {
  error_at(context, IN_FILE(path), "cannot write this file: %s", strerror(errno));
  unlink(staging_path(context->arena, path));
  return false;
}

bool stage_file(Context *context, const char *path, Bytes content) {
  if (is_folder(path)) {
    errno = EISDIR;
    return give_up(context, path);
  }
  return (make_folder(context->arena, path_parent(context->arena, path)) &&
          write_new(staging_path(context->arena, path), content)) ||
         give_up(context, path);
}

bool commit_file(Context *context, const char *path) {
  return move_file(staging_path(context->arena, path), path) || give_up(context, path);
}

bool write_file(Context *context, const char *path, const char *content) {
  Bytes bytes = {content, strlen(content)};
  return file_holds(path, bytes) ||
         (stage_file(context, path, bytes) && commit_file(context, path));
}
