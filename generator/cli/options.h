// What the user asked for: the command line, laid over the project's atenbind.yaml.
#pragma once

#include "emit/project.h"
#include "ir/shared_names.h"
#include "read/yaml.h"

enum { EXIT_OK = 0, EXIT_DIFFERENT = 1, EXIT_BAD_INPUT = 2 };

#define CONFIG_FILE "atenbind.yaml"
#define RUNTIMES_FILE "runtime.sha256"
enum { CONFIG_FORMAT = 1 };

#define ANY_NUMBER SIZE_MAX

typedef struct {
  const char *decls, *libtorch;
  Strings yamls;
} Source;

typedef struct {
  Strings operands;
  Strings program; // the words after `--`
  Strings flags;   // as given, but for --format, for repeating them in a hint
  Source source;
  Strings extensions, targets, only, exclude, libraries;
  const char *output, *templates, *format, *config, *used_in, *since;
  Nodes accepted_breaks;
  Strings parts; // of the conformance kit
  bool keep_going, no_config, help, fail_on_break, no_samples;
  bool output_from_flag, only_from_flag, exclude_from_flag, targets_from_config;
  Strings pins;              // besides libtorch-decls/shared_names.yaml
  const char *bindings;      // the configuration's output, whatever -o says
  const char *config_folder; // that the file's paths are relative to
  const Node *names, *summaries, *settings;
  Project project;
} Options;

typedef struct {
  const char *name;
  int (*run)(Context *context, const Options *options);
  const char *usage, *summary;
  const char *flags; // the ones it takes, separated by spaces
  size_t operands;   // or ANY_NUMBER
  const char *examples;
} Command;

typedef struct {
  const char *name, *value, *summary; // `value` is NULL for a switch
} Flag;

// These lists end with a NULL name.
extern const Command COMMANDS[];
extern const Flag FLAGS[];

// Both return false after reporting errors.
bool parse_options(Context *context, const Command *command, int count, char **words,
                   Options *options);
bool apply_config(Context *context, Options *options);

// The part of apply_config that decides the names in the bindings, from a file of any folder.
bool apply_names_config(Context *context, const char *path, Options *options);

// The --format that was given, or else the first of the space-separated `known`.
const char *chosen_format(Context *context, const Options *options, const char *known);

// Reads the configuration's `package`, whose paths are relative to `folder`.
void read_package(Context *context, const Node *package, const char *folder, Project *project);

// Reads the RUNTIMES_FILE in `folder`, if there is one.
void read_runtimes(Context *context, const char *folder, Project *project);
