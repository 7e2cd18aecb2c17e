// The `package` of atenbind.yaml. Only what every language's package manager takes is accepted.
#include "base/files.h"
#include "cli/options.h"

#define DIGITS "0123456789"
#define ALPHANUMERIC DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

static bool is_version(const char *text) {
  for (int part = 0; part < 3; part++) {
    size_t digits = strspn(text, DIGITS);
    if (digits < 1 || digits > (*text == '0' ? 1 : 9) || text[digits] != (part < 2 ? '.' : '\0'))
      return false;
    text += digits + 1;
  }
  return true;
}

static bool is_one_line(const char *text) {
  return text[strspn(text, " ")] && !matches_glob("*[\x01-\x1f\x7f]*", text);
}

static bool is_license(const char *text) {
  return strspn(text, ALPHANUMERIC "(") && !text[strspn(text, ALPHANUMERIC " .+()-")];
}

static bool is_url(const char *text) {
  static const char *const globs[] = {"http://?*", "https://?*", "ssh://?*", "git://?*",
                                      "file://?*"};
  for (size_t i = 0; i < COUNT(globs); i++)
    if (matches_glob(globs[i], text))
      return is_one_line(text) && !strpbrk(text, " \"<>\\");
  return false;
}

static bool is_wheel_name(const char *text) {
  return strspn(text, ALPHANUMERIC) && !text[strspn(text, ALPHANUMERIC "._-")] &&
         !matches_glob("*[._-]", text);
}

typedef struct {
  const char *key;
  bool (*fits)(const char *text);
  const char *expected;
} Field;

static const Field VERSION = {"version", is_version, "three numbers, such as 1.4.0"};
static const Field LICENSE = {"license", is_license,
                              "an SPDX expression, such as MIT or Apache-2.0"};
static const Field REPOSITORY = {"repository", is_url,
                                 "a URL, such as https://example.org/torch.git"};
static const Field DESCRIPTION = {"description", is_one_line, "some text"};
static const Field WHEEL = {"wheel", is_wheel_name,
                            "a Python package's name, such as my-torch-shim"};
static const Field AUTHORS = {"authors", is_one_line, "a list of names, each on one line"};

static const char *checked(Context *context, const Node *node, const char *text, Field field) {
  if (text && !field.fits(text))
    error_at(context, node->where, "'%s' must be %s, not '%s'", field.key, field.expected, text);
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
