// The `package` of atenbind.yaml. Only what every language's package manager takes is accepted.
#include "base/files.h"
#include "cli/options.h"

#include <regex.h>

typedef struct {
  const char *key, *pattern, *expected;
} Field;

#define NUMBER "(0|[1-9][0-9]{0,8})"
#define ONE_LINE "^[^[:cntrl:]]*[^[:cntrl:] ][^[:cntrl:]]*$"

static const Field VERSION = {"version", "^" NUMBER "\\." NUMBER "\\." NUMBER "$",
                              "three numbers, such as 1.4.0"};
static const Field LICENSE = {"license", "^[A-Za-z0-9(][A-Za-z0-9 .+()-]*$",
                              "an SPDX expression, such as MIT or Apache-2.0"};
static const Field REPOSITORY = {"repository", "^(https?|ssh|git|file)://[^[:cntrl:] \"<>\\]+$",
                                 "a URL, such as https://example.org/torch.git"};
static const Field DESCRIPTION = {"description", ONE_LINE, "some text"};
static const Field WHEEL = {"wheel", "^[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?$",
                            "a Python package's name, such as my-torch-shim"};
static const Field AUTHORS = {"authors", ONE_LINE, "a list of names, each on one line"};

static const char *checked(Context *context, const Node *node, const char *text, Field field) {
  regex_t pattern;
  if (!text || regcomp(&pattern, field.pattern, REG_EXTENDED | REG_NOSUB) != 0)
    return NULL;
  if (regexec(&pattern, text, 0, NULL, 0) != 0)
    error_at(context, node->where, "'%s' must be %s, not '%s'", field.key, field.expected, text);
  regfree(&pattern);
  return text;
}

// A value may be folded over several lines.
static const char *get(Context *context, const Node *package, Field field) {
  Arena *arena = context->arena;
  const Node *node = node_get(package, field.key);
  const char *text = node_text(context, node, format(arena, "'%s'", field.key));
  return checked(context, node, text ? join(arena, split(arena, text, " \t\r\n"), " ") : NULL,
                 field);
}

static const char *read_license(Context *context, const Node *node, const char *folder) {
  Arena *arena = context->arena;
  const char *name = node_text(context, node, "'license_file'");
  if (!name)
    return NULL;
  const char *path = path_join(arena, folder, name);
  if (!is_file(path)) {
    error_at(context, node->where, "there is no file %s", path);
    return NULL;
  }
  const char *text = read_text(context, path);
  if (!text)
    return NULL;
  // The output must not depend on how git checked the file out.
  Strings lines = split_lines(arena, text);
  if (!split(arena, text, " \t\r\n").count)
    error_at(context, node->where, "the file %s is empty", path);
  return format(arena, "%s\n", join(arena, lines, "\n"));
}

void read_package(Context *context, const Node *package, const char *folder, Project *project) {
  if (!package)
    return;
  refuse_unknown_keys(context, package,
                      "version license license_file authors repository description wheel");
  project->version = get(context, package, VERSION);
  project->license = get(context, package, LICENSE);
  project->repository = get(context, package, REPOSITORY);
  project->description = get(context, package, DESCRIPTION);
  project->wheel = get(context, package, WHEEL);
  project->license_text = read_license(context, node_get(package, "license_file"), folder);
  Nodes authors = node_texts(context, node_get(package, "authors"), "'authors'");
  EACH (author, authors)
    PUSH(context->arena, project->authors, checked(context, *author, (*author)->text, AUTHORS));
}
