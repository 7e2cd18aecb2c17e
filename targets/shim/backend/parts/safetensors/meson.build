json = dependency('nlohmann_json', required: false, include_type: 'system')
if not json.found()
  error(
    'Reading safetensors needs nlohmann-json. Install it (Debian: nlohmann-json3-dev; Homebrew:',
    'nlohmann-json; conda-forge: nlohmann_json), or leave that part out with -Dsafetensors=disabled.',
  )
endif
backend_dependencies += json
parts_glue += files('safetensors.cpp', 'header.cpp', 'index.cpp')
