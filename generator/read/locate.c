#include "read/locate.h"

#include "base/files.h"
#include "base/process.h"
#include "base/system.h"

static const char YAML_IN_PACKAGES[] = "torchgen/packaged/ATen/native/native_functions.yaml";

// `python3.14t` is a free-threaded Python's, and comes before `python3.14`, as that does
// `python3.9`.
static int newest_first(const void *left, const void *right) {
  const char *a = *(const char *const *)left, *b = *(const char *const *)right;
  int order = compare_versions(b + strcspn(b, "0123456789"), a + strcspn(a, "0123456789"));
  return order ? order : strcmp(b, a);
}

// The folders of Python packages that may belong with `folder`.
static Strings package_folders(Arena *arena, const char *folder) {
  Strings folders = {0};
  if (is_file(path_join(arena, folder, "__init__.py")))
    PUSH(arena, folders, path_join(arena, folder, ".."));
  PUSH(arena, folders, folder);
  PUSH(arena, folders, path_join(arena, folder, "Lib/site-packages"));
  Strings names = list_folder(arena, path_join(arena, folder, "lib"));
  SORT(names, newest_first);
  EACH (name, names)
    if (starts_with(*name, "python")) {
      const char *python = path_join(arena, folder, format(arena, "lib/%s", *name));
      PUSH(arena, folders, path_join(arena, python, "site-packages"));
      PUSH(arena, folders, path_join(arena, python, "dist-packages"));
    }
  return folders;
}

Libtorch find_libtorch(Arena *arena, const char *folder) {
  Libtorch found = {0};
  Strings packages = package_folders(arena, folder), roots = {0};
  PUSH(arena, roots, folder);
  PUSH(arena, roots, path_join(arena, folder, "libtorch"));
  PUSH(arena, roots, path_join(arena, folder, "Library")); // conda's, on Windows
  EACH (package, packages) {
    PUSH(arena, roots, path_join(arena, *package, "torch"));
    if (!found.yaml && is_file(path_join(arena, *package, YAML_IN_PACKAGES)))
      found.yaml = path_join(arena, *package, YAML_IN_PACKAGES);
  }
  // conda's site-packages/torch leaves the headers and the libraries in the prefix.
  if (is_file(path_join(arena, folder, "__init__.py"))) {
    PUSH(arena, roots, path_join(arena, folder, "../../../.."));
    PUSH(arena, roots, path_join(arena, folder, "../../../Library"));
  }
  EACH (root, roots)
    if (is_file(path_join(arena, *root, "include/ATen/Operators.h"))) {
      // Where several Pythons share a prefix, a package's YAML is the one beside it.
      const char *beside = path_join(arena, path_parent(arena, *root), YAML_IN_PACKAGES);
      if (root - roots.items >= 3 && is_file(beside))
        found.yaml = beside;
      found.root = *root;
      found.include = path_join(arena, *root, "include");
      return found;
    }
  return (Libtorch){0};
}

// Finding the package is enough, and takes a fraction of the time that importing it does.
static const char *torch_of_python(Arena *arena) {
  static const char program[] =
      "import importlib.util as u; print(u.find_spec('torch').submodule_search_locations[0])";
  return first_line_of(arena, (const char *const[]){PYTHON, "-c", program, NULL});
}

static Libtorch try_source(Context *context, const char *source, const char *folder) {
  Libtorch found = folder && *folder ? find_libtorch(context->arena, folder) : (Libtorch){0};
  if (found.root)
    note_at(context, NOWHERE, "using the libtorch in %s, from %s", folder, source);
  return found;
}

Libtorch require_libtorch(Context *context, const char *folder) {
  const char *variable = getenv("LIBTORCH");
  bool from_variable = !folder && variable && *variable;
  Libtorch found;
  if (folder || from_variable) {
    found =
        folder ? find_libtorch(context->arena, folder) : try_source(context, "LIBTORCH", variable);
    folder = folder ? folder : variable;
    if (!found.root)
      error_at(context, IN_FILE(folder),
               "%s%s. Give a conda prefix, a virtualenv, a site-packages/torch folder or an "
               "unpacked libtorch archive",
               is_folder(folder) ? "no libtorch here: include/ATen/Operators.h was not found"
                                 : "there is no such folder",
               from_variable ? " (LIBTORCH names it)" : "");
    return found;
  }
  found = try_source(context, "CONDA_PREFIX", getenv("CONDA_PREFIX"));
  if (!found.root)
    found = try_source(context, "the current Python", torch_of_python(context->arena));
  if (!found.root)
    error_at(context, NOWHERE,
             "found no libtorch in LIBTORCH, in CONDA_PREFIX or with the current Python; "
             "name one with --libtorch DIR");
  return found;
}
