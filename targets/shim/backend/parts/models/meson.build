parts_glue += files(
  'compiled_models.cpp',
  'fit_inputs.cpp',
  'input_rules.cpp',
  'script_files.cpp',
  'script_members.cpp',
  'script_modules.cpp',
)
