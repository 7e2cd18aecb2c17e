# Sets backend_sources, backend_arguments and backend_dependencies. Only an option leaves a part out:
# its own, or that of a part which it needs.
backend_sources = files('units/core.cpp', 'units/features.cpp', 'units/functions.cpp')
backend_arguments = []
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

summary(built_parts)
