zlib = dependency('zlib', required: false, include_type: 'system')
if not zlib.found()
  error(
    'Reading compressed weights needs zlib. Install it (Debian: zlib1g-dev; conda-forge: zlib),',
    'or leave that part out with -Dweights=disabled.',
  )
endif
backend_dependencies += zlib
parts_glue += files(
  'archives.cpp',
  'folders.cpp',
  'items.cpp',
  'literals.cpp',
  'load.cpp',
  'names.cpp',
  'npy.cpp',
  'numpy.cpp',
  'pickle.cpp',
  'pickle_size.cpp',
  'rebuild_torch.cpp',
  'save.cpp',
  'storage_ids.cpp',
  'torch_formats.cpp',
  'values.cpp',
)
