# The tests' own C++, built against one libtorch.
project(
  'atenbind-tests',
  'cpp',
  default_options: ['warning_level=2', 'werror=true', 'debug=false', 'optimization=0'],
)

subdir('libtorch')
dl = cpp.find_library('dl', required: false)

shared_library(
  'myops',
  '../extension/myops.cpp',
  '../extension/probes.cpp',
  dependencies: libtorch,
  override_options: libtorch_options + ['unity=on'],
)

executable(
  'baseline',
  '../benchmarks/baseline.cpp',
  dependencies: [libtorch, dependency('threads'), dl],
  link_args: host_machine.system() == 'linux' ? ['-Wl,--allow-shlib-undefined'] : [],
  override_options: libtorch_options + ['optimization=2'],
  build_by_default: false,
)

executable(
  'allocators',
  '../benchmarks/allocators.cpp',
  dependencies: [libtorch, dependency('threads'), dl],
  link_args: host_machine.system() == 'linux' ? ['-Wl,--allow-shlib-undefined'] : [],
  override_options: libtorch_options + ['optimization=2'],
  build_by_default: false,
)
