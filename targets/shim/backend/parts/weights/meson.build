zlib = dependency('zlib', required: false, include_type: 'system')
if not zlib.found()
  error(
    'Reading compressed weights needs zlib. Install it (Debian: zlib1g-dev; conda-forge: zlib),',
    'or leave that part out with -Dweights=disabled.',
  )
endif
backend_dependencies += zlib

# Its checksum is several times as quick as zlib's. It is linked in, so that the shim needs no more to run.
libdeflate = cpp.find_library('deflate', static: true, required: false, has_headers: 'libdeflate.h')
if libdeflate.found() and cpp.links(
  '#include <libdeflate.h>\nunsigned sum() { return libdeflate_crc32(0, "", 0); }',
  args: ['-shared', '-fPIC'],
  dependencies: libdeflate,
  name: 'libdeflate in a shared library',
)
  backend_dependencies += declare_dependency(
    dependencies: libdeflate,
    compile_args: '-DATB_HAS_LIBDEFLATE',
    link_args: cpp.get_supported_link_arguments('-Wl,--exclude-libs,libdeflate.a'),
  )
endif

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
