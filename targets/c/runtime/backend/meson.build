# Sets backend_sources, backend_arguments and backend_dependencies. Only an option leaves a part out.
backend_sources = files('units/core.cpp', 'units/functions.cpp')
backend_arguments = []
backend_dependencies = []

if get_option('safetensors').allowed()
  json = dependency('nlohmann_json', required: false, include_type: 'system')
  if not json.found()
    error(
      'Reading safetensors needs nlohmann-json. Install it (Debian: nlohmann-json3-dev; Homebrew:',
      'nlohmann-json; conda-forge: nlohmann_json), or leave that part out with -Dsafetensors=disabled.',
    )
  endif
  backend_dependencies += json
  backend_sources += files('parts/safetensors/safetensors.cpp', 'parts/safetensors/header.cpp')
else
  backend_arguments += '-DATB_WITHOUT_SAFETENSORS'
endif

if get_option('models').allowed()
  backend_sources += files('units/models.cpp')
else
  backend_arguments += '-DATB_WITHOUT_MODELS'
endif

if backend_arguments != []
  backend_sources += files('parts/left_out.cpp')
endif

summary({'safetensors': get_option('safetensors').allowed(), 'models': get_option('models').allowed()})
