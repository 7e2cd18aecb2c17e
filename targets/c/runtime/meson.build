project(
  'atenbind-shim',
  ['c', 'cpp'],
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'optimization=2', 'debug=false', 'libdir=lib'],
)

subdir('libtorch')
subdir('generated')

if libtorch_version.version_compare('<2.1')
  error('The shim needs libtorch 2.1 or later, but', libtorch_root, 'is libtorch', libtorch_version)
endif

# Each of these takes a few nanoseconds off every call.
foreach language : ['c', 'cpp']
  faster = ['-fno-plt', '-fno-semantic-interposition']
  add_project_arguments(meson.get_compiler(language).get_supported_arguments(faster), language: language)
endforeach

include = include_directories('include')
system = [dependency('threads'), cpp.find_library('dl', required: false)]

subdir('backend')

backend = shared_library(
  'atenbind_backend',
  backend_sources + generated_backend,
  cpp_args: backend_arguments,
  cpp_pch: 'backend/pch/common.h',
  include_directories: include,
  dependencies: [libtorch, backend_dependencies, system],
  override_options: libtorch_options,
  gnu_symbol_visibility: 'inlineshidden',
  install: true,
)

front = shared_library(
  'atenbind',
  ['front/abi.c', 'front/load.c', 'front/typed.c', generated_front],
  c_args: [
    '-D_GNU_SOURCE',
    '-DATB_BUILDING',
    '-DATB_BUILT_FOR="@0@"'.format(libtorch_version),
    '-DATB_LIBTORCH_ROOT="@0@"'.format(libtorch_root),
  ],
  include_directories: include,
  dependencies: system,
  gnu_symbol_visibility: 'hidden',
  install: true,
)

executable(
  'probe',
  'front/probe.c',
  include_directories: include,
  link_with: front,
  dependencies: system,
  install: true,
  install_dir: get_option('libdir') / 'atenbind',
  install_rpath: is_apple ? '@loader_path/..' : '$ORIGIN/..',
)

install_subdir('include', install_dir: get_option('includedir'), strip_directory: true)

import('pkgconfig').generate(
  name: 'atenbind',
  description: 'Every operator of libtorch, for C',
  version: libtorch_version,
  libraries: ['-L${libdir}', '-Wl,-rpath,${libdir}', '-latenbind'],
  variables: {'libtorch': libtorch_root},
)

configure_file(
  input: 'cmake/atenbind-config.cmake.in',
  output: 'atenbind-config.cmake',
  configuration: {
    'LIBRARY': get_option('prefix') / get_option('libdir') / fs.name(front.full_path()),
    'INCLUDE': get_option('prefix') / get_option('includedir'),
    'VERSION': libtorch_version,
  },
  install_dir: get_option('libdir') / 'cmake/atenbind',
)

summary({
  'libtorch': libtorch_version + ' in ' + libtorch_root,
  'generated for': generated_for,
  'C++ standard': libtorch_standard,
})
