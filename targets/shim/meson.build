project(
  'atenbind-shim',
  ['c', 'cpp'],
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'optimization=2', 'debug=false', 'libdir=lib', 'b_vscrt=md'],
)

subdir('libtorch')
subdir('generated')

if libtorch_version.version_compare('<2.1')
  error('The shim needs libtorch 2.1 or later, but', libtorch_root, 'is libtorch', libtorch_version)
endif

if is_windows and cpp.get_define('_MSC_VER') == ''
  error('libtorch for Windows has Microsoft\'s C++ ABI, so the shim needs MSVC or clang-cl, and not MinGW')
endif

foreach language : ['c', 'cpp']
  compiler = meson.get_compiler(language)
  if is_windows
    add_project_arguments('-DATB_BUILDING', '-D_CRT_SECURE_NO_WARNINGS', language: language)
    add_project_arguments(is_msvc_like ? '/utf-8' : [], language: language)
  else # each of these takes a few nanoseconds off every call
    add_project_arguments(compiler.get_supported_arguments('-fno-plt', '-fno-semantic-interposition'), language: language)
  endif
  if compiler.get_id() == 'msvc' # which knows none of GCC's attributes, and warns of every narrowing
    add_project_arguments('/wd5030', '/wd4244', '/wd4267', '/Zc:preprocessor', language: language)
    add_project_arguments(language == 'c' ? '/experimental:c11atomics' : '/permissive-', language: language)
  endif
endforeach

# A wheel keeps everything in one folder beside torch, and holds no path of the build.
is_wheel = get_option('wheel')
if is_wheel
  package_folder = import('python').find_installation(pure: false).get_install_dir() / 'atenbind'
  library_folder = package_folder / 'lib'
  include_folder = package_folder / 'include'
else
  library_folder = get_option('libdir')
  include_folder = get_option('includedir')
endif

include = include_directories('include')
backend_libtorch = is_wheel ? libtorch_beside_wheel : libtorch_for_cpu

subdir('system')
# Apart from the rest, since Windows' headers define many common words.
system = static_library(
  'system',
  system_sources,
  override_options: libtorch_options + ['unity=on', 'unity_size=100'],
  cpp_args: libtorch_abi,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)

subdir('backend')

# Glue mostly hands values on, so -O2 would lengthen its build to save little. A backend that is one
# unit by the build's own options has one level for all.
is_one_unit = get_option('unity') == 'on'
glue_options = get_option('optimization') in ['2', '3'] ? ['optimization=g'] : []

backend_settings = {
  'dependencies': [backend_libtorch, backend_dependencies, system_libraries],
  'gnu_symbol_visibility': 'inlineshidden',
}
backend_sources = []
backend_archives = []
foreach batch : backend_batches
  if is_one_unit
    backend_sources += batch['sources']
  elif batch['sources'].length() > 0
    # At -Og, GCC takes an empty std::optional for an uninitialised one.
    quiet = batch['is_glue'] and cpp.get_id() == 'gcc' ? ['-Wno-maybe-uninitialized'] : []
    level = batch['is_glue'] ? glue_options : []
    backend_archives += static_library(
      batch['name'],
      batch['sources'],
      cpp_args: backend_arguments + quiet,
      include_directories: include,
      override_options: libtorch_options + ['unity=on', 'unity_size=100'] + level,
      pic: true,
      kwargs: backend_settings,
    )
  endif
endforeach

backend = shared_library(
  'atenbind_backend',
  backend_sources + generated_operators,
  cpp_args: backend_arguments,
  include_directories: include,
  link_whole: backend_archives,
  link_with: system,
  name_prefix: 'lib',
  # Meson before 1.4.1 strips the run path there as it installs.
  install_rpath: is_apple and not is_wheel ? libtorch_root / 'lib' : '',
  override_options: libtorch_options,
  install: true,
  install_dir: library_folder,
  kwargs: backend_settings,
)

front_sources = files(
  'front/abi.c',
  'front/builder.c',
  'front/lending.c',
  'front/libtorch.c',
  'front/load.c',
  'front/places.c',
  'front/typed.c',
)

front_settings = {
  'c_args': [
    '-D_GNU_SOURCE',
    '-DATB_BUILT_FOR="@0@"'.format(libtorch_version),
    '-DATB_LIBTORCH_ROOT="@0@"'.format(is_wheel ? '' : libtorch_root),
  ],
  'include_directories': include,
  'dependencies': system_libraries,
  'gnu_symbol_visibility': 'hidden',
}
typed = static_library('typed', generated_front, override_options: glue_options, pic: true, kwargs: front_settings)
front = shared_library(
  'atenbind',
  front_sources,
  link_whole: typed,
  name_prefix: 'lib', # on Windows too: system/loading.h says why
  install: true,
  install_dir: library_folder,
  kwargs: front_settings,
)

executable(
  'probe',
  'front/probe.c',
  c_args: '-D_GNU_SOURCE',
  include_directories: include,
  dependencies: system_libraries,
  install: true,
  install_dir: library_folder / 'atenbind',
)

executable(
  'atenbind-bundle',
  'bundle/libraries.cpp',
  'bundle/main.cpp',
  'bundle/probe.cpp',
  'bundle/program.cpp',
  'bundle/runtime.cpp',
  cpp_args: libtorch_abi,
  link_with: system,
  dependencies: system_libraries,
  override_options: libtorch_options + ['unity=on', 'unity_size=100', 'optimization=0'],
  install: true,
)

install_data(generated_licenses, 'NOTICE', install_dir: library_folder / 'atenbind/licenses')
install_subdir('include', install_dir: include_folder, strip_directory: true)

link_flags = ['-L${libdir}'] + (is_windows ? ['-llibatenbind'] : ['-Wl,-rpath,${libdir}', '-latenbind'])
if is_wheel
  configure_file(
    input: 'wheel/atenbind.pc.in',
    output: 'atenbind.pc',
    configuration: {'VERSION': libtorch_version, 'LIBS': ' '.join(link_flags)},
    install_dir: library_folder / 'pkgconfig',
  )
else
  import('pkgconfig').generate(
    name: 'atenbind',
    description: 'Every operator of libtorch, for C',
    version: libtorch_version,
    libraries: link_flags,
    variables: {'libtorch': libtorch_root},
  )
  configure_file(
    input: 'cmake/atenbind-config.cmake.in',
    output: 'atenbind-config.cmake',
    configuration: {
      'LIBRARY': get_option('prefix') / library_folder / fs.name(front.full_path()),
      'FOLDER': get_option('prefix') / library_folder,
      'INCLUDE': get_option('prefix') / include_folder,
      'VERSION': libtorch_version,
    },
    install_dir: library_folder / 'cmake/atenbind',
  )
endif

summary({
  'libtorch': libtorch_version + ' in ' + libtorch_root,
  'generated for': generated_for,
  'C++ standard': libtorch_standard,
})
