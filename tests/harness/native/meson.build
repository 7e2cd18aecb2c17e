# The tests' own C++, built against one libtorch by build_native, in tests/harness/libtorch.py.
project(
  'atenbind-tests',
  'cpp',
  default_options: ['warning_level=2', 'werror=true', 'debug=false', 'optimization=0'],
)

subdir('libtorch')
tests = get_option('tests')
dl = cpp.find_library('dl', required: false)

shared_library(
  'myops',
  tests / 'bindings/extension/myops.cpp',
  tests / 'bindings/extension/probes.cpp',
  dependencies: libtorch,
  override_options: libtorch_options + ['unity=on'],
)

shared_library(
  'mock',
  tests / 'shim/mock/memory.cpp',
  tests / 'shim/mock/operators.cpp',
  tests / 'shim/mock/streams.cpp',
  dependencies: libtorch,
  override_options: libtorch_options + ['unity=on'],
)

foreach name : ['baseline', 'allocators']
  executable(
    name,
    tests / 'benchmarks' / name + '.cpp',
    dependencies: [libtorch, dependency('threads'), dl],
    link_args: host_machine.system() == 'linux' ? ['-Wl,--allow-shlib-undefined'] : [],
    override_options: libtorch_options + ['optimization=2'],
    build_by_default: false,
  )
endforeach
