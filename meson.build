project(
  'atenbind',
  'c',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'werror=true', 'buildtype=debugoptimized'],
)

add_project_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', language: 'c')

subdir('generator')

run_paths = llvm.startswith('/usr/lib/') or llvm == '/usr' ? [] : [llvm / 'lib']
run_paths += get_option('lua') != '' ? [get_option('lua') / 'lib'] : []
data_folder = get_option('datadir') / 'atenbind'
atenbind = executable(
  'atenbind',
  'generator/main.c',
  resources,
  c_args: [
    '-DATENBIND_SOURCE_DATA="@0@"'.format(fs.as_posix(meson.project_source_root())),
    '-DATENBIND_INSTALLED_DATA="@0@"'.format(fs.as_posix(get_option('prefix') / data_folder)),
  ],
  dependencies: generator,
  install: true,
  install_rpath: ':'.join(run_paths),
)

foreach folder : ['libtorch-decls', 'targets', 'templates']
  install_subdir(folder, install_dir: data_folder, exclude_directories: 'conformance/__pycache__')
endforeach
kit_folder = data_folder / 'targets/conformance'
foreach language : ['c', 'go']
  install_subdir('tests/targets' / language / 'conformance', install_dir: kit_folder / 'examples' / language)
endforeach
install_subdir('docs', install_dir: get_option('datadir') / 'doc/atenbind', exclude_files: 'atenbind.1')
install_data('README.md', 'CHANGELOG.md', install_dir: get_option('datadir') / 'doc/atenbind')
install_man('docs/atenbind.1')
install_data(
  'scripts/completion.bash',
  rename: 'atenbind',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)

subdir('tests')
