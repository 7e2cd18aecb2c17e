// atenbind doctor. Something that is missing is only mentioned; something that is there and cannot
// work is a problem, and comes with its fix.
#include "cli/doctor.h"

#include "../../targets/common/search.h"
#include "base/process.h"
#include "cli/commands.h"
#include "cli/source.h"
#include "cli/targets.h"
#include "read/inspect.h"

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

// The release of libtorch that a shim gives. If it does not load, `reason` says why.
static const char *ask_probe(Arena *arena, const char *probe, const char **reason) {
  const char *answer = first_line_of(arena, (const char *const[]){probe, NULL});
  if (answer && starts_with(answer, "ok "))
    return answer + strlen("ok ");
  *reason = answer && starts_with(answer, "error ")
                ? answer + strlen("error ")
                : format(arena, "%s does not run. Install the shim again.", probe);
  return NULL;
}

static void examine_loading(Doctor *doctor, const char *probe) {
  const char *reason = NULL, *release = ask_probe(doctor->arena, probe, &reason);
  if (!release) {
    problem(doctor, format(doctor->arena, "It does not load: %s", reason));
    return;
  }
  fact(doctor, "loading", format(doctor->arena, "works, and gives libtorch %s", release));
  const char *answer =
      first_line_of(doctor->arena, (const char *const[]){probe, "libstdc++.so.6", NULL});
  if (answer && starts_with(answer, "error "))
    fact(doctor, "caution",
         format(doctor->arena, "In a program that has loaded the system's libstdc++ first: %s",
                answer + strlen("error ")));
}

// Returns false if pkg-config knows none.
static bool examine_linked_shim(Doctor *doctor, const char *release) {
  fputs("\nshim\n", doctor->context->out);
  const char *version = shim_variable(doctor, "--modversion");
  if (!*version) {
    fact(doctor, "not found",
         "pkg-config knows no atenbind. Run 'atenbind generate' and 'sh out/c/install.sh DIR', and "
         "set PKG_CONFIG_PATH as that says.");
    return false;
  }
  const char *folder = shim_variable(doctor, "--variable=libdir");
  const char *libtorch = shim_variable(doctor, "--variable=libtorch");
  fact(doctor, "folder", folder);
  fact(doctor, "built for", format(doctor->arena, "libtorch %s in %s", version, libtorch));
  if (release && !same(release, version))
    problem(doctor, format(doctor->arena,
                           "The shim is for libtorch %s, and the libtorch above is %s. To move to "
                           "that, build the shim again for it.",
                           version, release));
  examine_loading(doctor, path_join(doctor->arena, folder, "atenbind/probe" PROGRAM_SUFFIX));
  return true;
}

typedef struct {
  Search search; // first, so that a pointer to it leads here
  Arena *arena;
  char file[LONGEST_PATH];
  const char *probe;
  bool has_refused;
} ProbingSearch;

// The front of the shim needs no libtorch, so it is safe to load here. Its probe loads the rest.
static const char *refusal(Search *search, void *library) {
  ProbingSearch *probing = (ProbingSearch *)search;
  const char *reason = NULL;
  sys_function call = sys_symbol(library, "atb_call");
  const void *address;
  memcpy(&address, &call, sizeof address);
  if (call && sys_library_of(address, probing->file)) {
    const char *folder = path_parent(probing->arena, probing->file);
    probing->probe = path_join(probing->arena, folder, "atenbind/probe" PROGRAM_SUFFIX);
    if (is_file(probing->probe))
      ask_probe(probing->arena, probing->probe, &reason);
  } else {
    reason = "it is no shim";
  }
  probing->has_refused = probing->has_refused || reason;
  return reason;
}

static void examine_portable_shim(Doctor *doctor, const Project *project, bool is_wanted) {
  ProbingSearch *probing = NEW(doctor->arena, ProbingSearch);
  Search *search = &probing->search;
  probing->arena = doctor->arena;
  search->runtime = "";
  search->installer = "the installer that the package's README names";
  search->wheel = project->wheel_requirement ? project->wheel_requirement : "";
  search->refusal = refusal;
  EACH (runtime, project->runtimes)
    if (same(runtime->system, SYSTEM_NAME))
      search->runtime = runtime->folder;
  search_for_shim(search);
  if (!search->library && !probing->has_refused && !is_wanted)
    return;
  fputs("\nshim, as a portable package finds it\n", doctor->context->out);
  if (!search->library) {
    Strings lines = split(doctor->arena, search->report, "\n");
    doctor->problems += probing->has_refused;
    EACH (line, lines)
      fact(doctor,
           line != lines.items    ? ""
           : probing->has_refused ? "PROBLEM"
                                  : "not found",
           *line);
    return;
  }
  fact(doctor, "file", format(doctor->arena, "%s (%s)", probing->file, search->place));
  if (is_file(probing->probe))
    examine_loading(doctor, probing->probe);
  else
    fact(doctor, "loading",
         format(doctor->arena, "not tried, since there is no %s", probing->probe));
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
  bool is_linked =
      examine_linked_shim(&doctor, examine_libtorch(&doctor, options->source.libtorch));
  examine_portable_shim(&doctor, &options->project, options->project.portable || !is_linked);
  if (options->project.portable)
    examine_publishing(&doctor, options);
  fputs("\ntoolchains\n", context->out);
  Strings targets = bundled_targets(context);
  EACH (target, targets)
    examine_tools(&doctor, *target);
  fprintf(context->out, "\n%d problem%s found.\n", doctor.problems,
          doctor.problems == 1 ? "" : "s");
  return doctor.problems ? EXIT_BAD_INPUT : EXIT_OK;
}
