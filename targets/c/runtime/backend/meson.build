# Sets backend_batches, backend_arguments and backend_dependencies. Only an option leaves a part out:
# its own, or that of a part which it needs. README.md says which batch a file belongs in.
calls = files('units/core.cpp', 'units/fast_functions.cpp')
runtime_glue = files('units/functions.cpp') + generated_runtime
parts_glue = []
dist_glue = []

# Without this, some of libtorch's headers include every operator's.
backend_arguments = ['-DAT_PER_OPERATOR_HEADERS']
backend_dependencies = []

built_parts = {}
foreach part : generated_parts
  wanted = get_option(part['name'])
  foreach needed : part['needs']
    wanted = wanted.require(built_parts[needed], error_message: 'it needs the part ' + needed)
  endforeach
  built_parts += {part['name']: wanted.allowed()}
  if wanted.allowed()
    subdir('parts' / part['name'])
  else
    backend_arguments += '-DATB_WITHOUT_' + part['name'].to_upper()
  endif
endforeach

# Of the copies of an inline function, the linker keeps the first. So the optimised batch leads.
backend_batches = [
  {'name': 'calls', 'sources': calls, 'is_glue': false},
  {'name': 'runtime_glue', 'sources': runtime_glue, 'is_glue': true},
  {'name': 'parts_glue', 'sources': parts_glue, 'is_glue': true},
  {'name': 'dist_glue', 'sources': dist_glue, 'is_glue': true},
]

summary(built_parts)
