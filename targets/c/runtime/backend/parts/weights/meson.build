zlib = dependency('zlib', required: false, include_type: 'system')
if not zlib.found()
  error(
    'Reading compressed weights needs zlib. Install it (Debian: zlib1g-dev; conda-forge: zlib),',
    'or leave that part out with -Dweights=disabled.',
  )
endif
backend_dependencies += zlib
parts_glue += files('../../units/weights.cpp')
