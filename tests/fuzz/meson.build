# libFuzzer on each reader of outside data, FUZZ_SECONDS (180) each
foreach name : ['schema', 'snapshot', 'template', 'safetensors']
  checks += {'run': ['fuzz', name]}
endforeach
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

executable(
  'fuzz_safetensors',
  'safetensors.cpp',
  '../../targets/c/runtime/backend/parts/safetensors/header.cpp',
  cpp_args: fuzzing,
  link_args: fuzzing,
  dependencies: dependency('nlohmann_json', include_type: 'system'),
  override_options: 'cpp_std=c++17',
)
