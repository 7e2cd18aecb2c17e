if not get_option('fuzz')
  subdir_done()
endif

add_languages('cpp', native: false)
fuzzing = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all']

instrumented = static_library(
  'instrumented',
  generator_sources,
  c_args: fuzzing + '-DATENBIND_FUZZING',
  dependencies: generator_settings,
)

foreach name : ['schema', 'snapshot', 'template']
  executable(
    'fuzz_' + name,
    name + '.c',
    c_args: fuzzing + test_arguments,
    link_args: fuzzing,
    link_with: instrumented,
    dependencies: generator_settings,
  )
endforeach

# test_fuzz.py builds the fuzzer of the whole loader, which needs libtorch.
backend = '../../targets/shim/backend'
reader_settings = [dependency('nlohmann_json', include_type: 'system'), dependency('zlib')]
readers = static_library(
  'readers',
  'containers.cpp',
  'safetensors.cpp',
  backend / 'functions/source.cpp',
  backend / 'parts/safetensors/header.cpp',
  backend / 'parts/safetensors/index.cpp',
  backend / 'parts/weights/archives.cpp',
  backend / 'parts/weights/literals.cpp',
  backend / 'parts/weights/npy.cpp',
  backend / 'parts/weights/pickle.cpp',
  backend / 'parts/weights/pickle_size.cpp',
  cpp_args: fuzzing,
  dependencies: reader_settings,
  override_options: 'cpp_std=c++17',
)

foreach name : ['safetensors', 'index', 'pickle', 'archive', 'npy']
  executable(
    'fuzz_' + name,
    'entry.cpp',
    cpp_args: fuzzing + ('-DHARNESS=read_' + name),
    link_args: fuzzing,
    link_with: readers,
    dependencies: reader_settings,
    override_options: 'cpp_std=c++17',
  )
endforeach
