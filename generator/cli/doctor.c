// atenbind doctor. Something that is missing is only mentioned; something that is there and cannot
// work is a problem, and comes with its fix.
#include "base/process.h"
#include "cli/commands.h"
#include "cli/source.h"
#include "cli/targets.h"
#include "read/inspect.h"

typedef struct {
  Context *context;
  Arena *arena;
  int problems;
} Doctor;

static void fact(const Doctor *doctor, const char *label, const char *text) {
  fprintf(doctor->context->out, "  %-12s%s\n", label, text);
}

static void problem(Doctor *doctor, const char *text) {
  doctor->problems++;
  fact(doctor, "PROBLEM", text);
}

static const char *examine_libtorch(Doctor *doctor, const char *folder) {
  int errors = doctor->context->errors;
  Libtorch libtorch = require_libtorch(doctor->context, folder);
  fputs("\nlibtorch\n", doctor->context->out);
  if (!libtorch.root) {
    doctor->context->errors = errors; // counted as a problem instead
    problem(doctor, "None was found. Install PyTorch or unpack libtorch, and give --libtorch DIR.");
    return NULL;
  }
  Inspection found = inspect_libtorch(doctor->context, libtorch);
  fact(doctor, "folder", libtorch.root);
  fact(doctor, "version", found.version ? found.version : "unknown");
  fact(doctor, "YAML", libtorch.yaml ? libtorch.yaml : "none; the headers are enough");
  if (!found.abi || !found.backends.count) {
    problem(doctor, "Its lib/ folder lacks libc10 or libtorch_cpu. Install libtorch again.");
    return found.version;
  }
  fact(doctor, "C++", format(doctor->arena, "%s; %s", found.standard, found.abi));
  fact(doctor, "backends", join(doctor->arena, found.backends, ", "));
  return found.version;
}

// Returns "" if there is no shim. pkg-config escapes spaces, and this undoes that.
static const char *shim_variable(const Doctor *doctor, const char *option) {
  const char *value =
      first_line_of(doctor->arena, (const char *const[]){"pkg-config", option, "atenbind", NULL});
  return join(doctor->arena, split(doctor->arena, value ? value : "", "\\"), "");
}

static void examine_loading(Doctor *doctor, const char *probe) {
  const char *answer = first_line_of(doctor->arena, (const char *const[]){probe, NULL});
  if (!answer || !starts_with(answer, "ok ")) {
    problem(doctor, answer && starts_with(answer, "error ")
                        ? format(doctor->arena, "It does not load: %s", answer + strlen("error "))
                        : format(doctor->arena, "%s does not run. Install the shim again.", probe));
    return;
  }
  fact(doctor, "loading", format(doctor->arena, "works, and gives libtorch %s", answer + 3));
  answer = first_line_of(doctor->arena, (const char *const[]){probe, "libstdc++.so.6", NULL});
  if (answer && starts_with(answer, "error "))
    fact(doctor, "caution",
         format(doctor->arena, "In a program that has loaded the system's libstdc++ first: %s",
                answer + strlen("error ")));
}

static void examine_shim(Doctor *doctor, const char *release) {
  fputs("\nshim\n", doctor->context->out);
  const char *version = shim_variable(doctor, "--modversion");
  if (!*version) {
    fact(doctor, "not found",
         "pkg-config knows no atenbind. Run 'atenbind generate --libtorch DIR' and "
         "'sh out/c/install.sh DIR', and set PKG_CONFIG_PATH as that says.");
    return;
  }
  const char *folder = shim_variable(doctor, "--variable=libdir");
  const char *libtorch = shim_variable(doctor, "--variable=libtorch");
  fact(doctor, "folder", folder);
  fact(doctor, "built for", format(doctor->arena, "libtorch %s in %s", version, libtorch));
  if (release && !same(release, version))
    problem(doctor, format(doctor->arena,
                           "The shim is for libtorch %s, and the libtorch above is %s. To move to "
                           "that, generate from it and build the shim again.",
                           version, release));
  examine_loading(doctor, path_join(doctor->arena, folder, "atenbind/probe"));
}

// Each bundled target's tools.yaml maps a command that prints a version to how to get it.
static void examine_tools(Doctor *doctor, const char *target) {
  Context *context = doctor->context;
  const char *path = format(doctor->arena, "%s/targets/%s/tools.yaml", context->data, target);
  Pairs tools = node_pairs(context, is_file(path) ? read_yaml(context, path) : NULL, "the tools");
  EACH (tool, tools) {
    Strings command = split(doctor->arena, tool->key->text, " ");
    PUSH(doctor->arena, command, NULL);
    const char *version = first_line_of(doctor->arena, command.items);
    const char *advice = node_text(context, tool->value, "the advice");
    fact(doctor, tool == tools.items ? target : "",
         version
             ? format(doctor->arena, "%s: %s", tool->key->text, version)
             : format(doctor->arena, "%s: not found; %s", tool->key->text, advice ? advice : ""));
  }
}

int run_doctor(Context *context, const Options *options) {
  Doctor doctor = {context, context->arena, 0};
  fputs("atenbind " ATENBIND_VERSION "\n", context->out);
  fact(&doctor, "data", context->data);
  fact(&doctor, "snapshots", join(context->arena, bundled_releases(context), ", "));
  fflush(context->out);
  examine_shim(&doctor, examine_libtorch(&doctor, options->source.libtorch));
  fputs("\ntoolchains\n", context->out);
  Strings targets = bundled_targets(context);
  EACH (target, targets)
    examine_tools(&doctor, *target);
  fprintf(context->out, "\n%d problem%s found.\n", doctor.problems,
          doctor.problems == 1 ? "" : "s");
  return doctor.problems ? EXIT_BAD_INPUT : EXIT_OK;
}
