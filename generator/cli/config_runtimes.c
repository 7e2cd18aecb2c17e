// runtime.sha256, which lists the runtime archives of a release as sha256sum prints them.
#include "base/files.h"
#include "cli/options.h"

enum { CHECKSUM_DIGITS = 64, FOLDER_DIGITS = 16 };

#define START "atenbind-runtime-"
#define END ".tar.gz"

// The system in a name such as atenbind-runtime-2.14.1-linux-x64.tar.gz, or NULL.
static const char *system_of(Arena *arena, const char *archive) {
  if (!starts_with(archive, START) || !ends_with(archive, END))
    return NULL;
  const char *rest = without_suffix(arena, archive + strlen(START), END);
  rest += strspn(rest, "0123456789.");
  return matches_glob("-?*-?*", rest) && !matches_glob("*[!a-z0-9-]*", rest) ? rest + 1 : NULL;
}

static void read_line(Context *context, Location where, const char *line, Project *project) {
  Arena *arena = context->arena;
  const char *checksum = lower_case(arena, copy_bytes(arena, line, strcspn(line, " \t")));
  const char *path = line + strlen(checksum);
  Strings parts = split(arena, path + strspn(path, " \t*"), "/\\ \t"); // a * marks a binary file
  const char *archive = parts.count ? parts.items[parts.count - 1] : "";
  const char *system = system_of(arena, archive);
  if (strlen(checksum) != CHECKSUM_DIGITS || matches_glob("*[!0-9a-f]*", checksum) || !system) {
    error_at(context, where,
             "expected a SHA-256 checksum and a name such as " START "2.14.1-linux-x64" END
             ", as in the file that 'atenbind-bundle --runtime' writes");
    return;
  }
  EACH (earlier, project->runtimes)
    if (same(earlier->system, system))
      error_at(context, where, "%s has an archive already, and a package takes one for each system",
               system);
  const char *folder = format(arena, "atenbind/runtime-%.*s", FOLDER_DIGITS, checksum);
  PUSH(arena, project->runtimes, ((Runtime){system, archive, checksum, folder}));
}

void read_runtimes(Context *context, const char *folder, Project *project) {
  const char *path = path_join(context->arena, folder, RUNTIMES_FILE);
  const char *text = is_file(path) ? read_text(context, path) : NULL;
  Strings lines = split_lines(context->arena, text ? text : "");
  for (size_t i = 0; i < lines.count; i++) {
    const char *line = lines.items[i] + strspn(lines.items[i], " \t");
    if (*line && *line != '#')
      read_line(context, (Location){path, (int)i + 1, 1}, line, project);
  }
}
