// What stands between a project's portable packages and publishing them.
#include "base/files.h"
#include "cli/doctor.h"
#include "cli/targets.h"

static int examine_package(const Doctor *doctor, const Project *project) {
  bool has_runtime = project->runtime_url || project->runtimes.count;
  const struct {
    bool is_lacking;
    const char *advice;
  } needs[] = {
      {!project->version, "Set 'version'. The packages now have libtorch's."},
      {!project->license && !project->license_text,
       "Set 'license'. The packages now have atenbind's."},
      {!project->authors.count, "Set 'authors'."},
      {!project->description, "Set 'description'."},
      {!project->repository, "Set 'repository', from which Swift's users get the package."},
      {!project->documentation, "Set 'documentation', so that the READMEs link to a manual."},
      {!has_runtime && !project->wheel,
       "Set 'runtime_url', 'wheel' or both. Users now have no way to get the shim."},
      {has_runtime && !project->runtime_url,
       "Set 'runtime_url'. Users must now tell the installer where the archives are."},
      {has_runtime && !project->runtimes.count,
       "Make the runtime archives, and put their checksums in " RUNTIMES_FILE "."},
  };
  int count = 0;
  for (size_t i = 0; i < COUNT(needs); i++)
    if (needs[i].is_lacking)
      fact(doctor, count++ ? "" : "package", needs[i].advice);
  return count;
}

// A target's publishing.yaml maps each setting that must be given to a glob that it must match, and
// to advice.
static int examine_settings(const Doctor *doctor, const TargetSpec *spec) {
  Context *context = doctor->context;
  const char *path = path_join(doctor->arena, spec->folder, "publishing.yaml");
  Pairs needs =
      node_pairs(context, is_file(path) ? read_yaml(context, path) : NULL, "the settings");
  int count = 0;
  EACH (need, needs) {
    const char *glob = node_text(context, node_get(need->value, "like"), "'like'");
    const char *advice = node_text(context, node_get(need->value, "advice"), "'advice'");
    bool is_met = false;
    EACH (given, spec->settings)
      if (same(given->key->text, need->key->text) && given->value->text)
        is_met = matches_glob(glob ? glob : "*", given->value->text);
    if (!is_met)
      fact(doctor, count++ ? "" : spec->name,
           format(doctor->arena, "Set '%s' to %s.", need->key->text, advice ? advice : "a value"));
  }
  return count;
}

void examine_publishing(const Doctor *doctor, const Options *options) {
  fputs("\nbefore publishing, in " CONFIG_FILE "\n", doctor->context->out);
  int count = examine_package(doctor, &options->project);
  ChosenTargets targets = choose_targets(doctor->context, options);
  EACH (target, targets)
    count += examine_settings(doctor, &target->spec);
  if (!count)
    fact(doctor, "ready", "Nothing is missing.");
}
