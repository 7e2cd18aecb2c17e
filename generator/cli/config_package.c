// The `package` of atenbind.yaml. Only what every language's package manager takes is accepted.
#include "base/files.h"
#include "cli/options.h"

#define DIGITS "0123456789"
#define ALPHANUMERIC DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// A prerelease has a stage, which is PEP 440's a, b or rc, and a number.
typedef struct {
  int release_length; // of the three numbers
  const char *stage;
  long number;
} Version;

static size_t number_length(const char *text) {
  size_t digits = strspn(text, DIGITS);
  return digits > (*text == '0' ? 1 : 9) ? 0 : digits;
}

static bool parse_version(const char *text, Version *version) {
  static const char *const stages[][2] = {{"-alpha", "a"}, {"-beta", "b"}, {"-rc", "rc"}};
  const char *rest = text;
  for (int part = 0; part < 3; part++) {
    if ((part && *rest++ != '.') || !number_length(rest))
      return false;
    rest += number_length(rest);
  }
  *version = (Version){.release_length = (int)(rest - text)};
  for (size_t i = 0; i < COUNT(stages) && !version->stage; i++)
    if (starts_with(rest, stages[i][0])) {
      version->stage = stages[i][1];
      rest += strlen(stages[i][0]);
      rest += *rest == '.' && is_digit(rest[1]);
      version->number = number_length(rest) ? strtol(rest, NULL, 10) : 0;
      rest += number_length(rest);
    }
  return !*rest;
}

static bool is_version(const char *text) {
  return parse_version(text, &(Version){0});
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

// It goes into source code and links as it is, and a file's name is added to it.
static bool is_download_url(const char *text) {
  return is_url(text) && starts_with(text, "http") &&
         !text[strspn(text, ALPHANUMERIC ":/._~%+=,@{}-")];
}

static bool is_link(const char *text) {
  return is_download_url(text) ||
         (starts_with(text, "../") && !text[strspn(text, ALPHANUMERIC "./_-")]);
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

static const Field VERSION = {
    "version", is_version,
    "three numbers, such as 1.4.0, and for a prerelease -alpha.N, -beta.N or -rc.N"};
static const Field LICENSE = {"license", is_license,
                              "an SPDX expression, such as MIT or Apache-2.0"};
static const Field REPOSITORY = {"repository", is_url,
                                 "a URL, such as https://example.org/torch.git"};
static const Field DOCUMENTATION = {
    "documentation", is_link,
    "a folder's URL, such as https://example.org/torch/docs, or a path that starts with ../"};
static const Field RUNTIME_URL = {
    "runtime_url", is_download_url,
    "a folder's URL, such as https://example.org/torch/releases/v{version}"};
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

// Without slashes at its end, and with the package's version in place of {version}.
static const char *get_folder_url(Context *context, const Node *package, Field field,
                                  const char *version) {
  const char *url = get(context, package, field), *mark;
  if (!url)
    return NULL;
  Text text = {.arena = context->arena};
  for (; version && (mark = strstr(url, "{version}")); url = mark + strlen("{version}"))
    text_printf(&text, "%.*s%s", (int)(mark - url), url, version);
  text_add(&text, url);
  if (strpbrk(url = text_string(&text), "{}"))
    error_at(context, node_get(package, field.key)->where,
             "'%s' may have {version}, if 'version' is set, and no other braces", field.key);
  return without_suffix(context->arena, url, "/");
}

// A wheel's version is the package's followed by torch's, so a requirement must be a range.
static void spell_for_python(Arena *arena, Project *project) {
  Version version;
  const char *range = "";
  if (project->version && parse_version(project->version, &version)) {
    const char *start = format(arena, "%.*s%s", version.release_length, project->version,
                               version.stage ? version.stage : "");
    project->python_version = version.stage ? format(arena, "%s%ld", start, version.number) : start;
    range = version.stage
                ? format(arena, ">=%s,<%s%ld", project->python_version, start, version.number + 1)
                : format(arena, "==%s.*", start);
  }
  if (project->wheel)
    project->wheel_requirement = format(arena, "%s%s", project->wheel, range);
}

void read_package(Context *context, const Node *package, const char *folder, Project *project) {
  if (!package)
    return;
  refuse_unknown_keys(context, package,
                      "version license license_file authors repository documentation description "
                      "wheel runtime_url");
  project->version = get(context, package, VERSION);
  project->license = get(context, package, LICENSE);
  project->repository = get(context, package, REPOSITORY);
  project->description = get(context, package, DESCRIPTION);
  project->wheel = get(context, package, WHEEL);
  project->documentation = get_folder_url(context, package, DOCUMENTATION, project->version);
  project->runtime_url = get_folder_url(context, package, RUNTIME_URL, project->version);
  spell_for_python(context->arena, project);
  project->license_text = read_license(context, node_get(package, "license_file"), folder);
  Nodes authors = node_texts(context, node_get(package, "authors"), "'authors'");
  EACH (author, authors)
    PUSH(context->arena, project->authors, checked(context, *author, (*author)->text, AUTHORS));
}
