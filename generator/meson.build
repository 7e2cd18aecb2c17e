cc = meson.get_compiler('c')
fs = import('fs')
is_windows = host_machine.system() == 'windows'

# libclang has no pkg-config file. These are the places of Debian, Homebrew and conda.
llvm_prefixes = get_option('llvm') != '' ? [get_option('llvm')] : []
llvm_config = find_program('llvm-config', required: false)
if llvm_config.found()
  llvm_prefixes += run_command(llvm_config, '--prefix', check: true).stdout().strip()
endif
foreach age : range(17)
  llvm_prefixes += '/usr/lib/llvm-@0@'.format(30 - age)
endforeach
llvm_prefixes += ['/opt/homebrew/opt/llvm', '/usr/local/opt/llvm', '/usr/local', '/usr']
llvm = ''
foreach prefix : llvm_prefixes
  if llvm == '' and fs.is_file(prefix / 'include/clang-c/Index.h')
    llvm = prefix
  endif
endforeach
if not get_option('libclang')
  libclang = declare_dependency()
elif llvm == ''
  error('libclang was not found: install libclang-dev (Homebrew: llvm), or give -Dllvm=PREFIX')
else
  libclang = declare_dependency(
    compile_args: ['-isystem', llvm / 'include'],
    dependencies: cc.find_library('clang', dirs: llvm / 'lib'),
  )
endif

if get_option('lua') != ''
  lua = declare_dependency(
    compile_args: ['-isystem', get_option('lua') / 'include'],
    dependencies: cc.find_library('lua', dirs: get_option('lua') / 'lib'),
  )
else
  lua = dependency('lua5.4', 'lua-5.4', 'lua5.5', 'lua', version: '>=5.4', include_type: 'system')
endif

generator_dependencies = [
  libclang,
  dependency('yaml-0.1', include_type: 'system'),
  lua,
  cc.find_library('dl', required: false),
  cc.find_library('m', required: false),
]

generator_arguments = [
  '-D_GNU_SOURCE',
  '-DATENBIND_VERSION="@0@"'.format(meson.project_version()),
]
if host_machine.system() == 'darwin'
  sdk = run_command('xcrun', '--show-sdk-path', check: true).stdout().strip()
  generator_arguments += '-DATENBIND_SYSROOT="@0@"'.format(sdk)
endif

# Generated packages hold copies of the runtime, so they carry its licence.
license = configuration_data()
license.set_quoted('ATENBIND_LICENSE', fs.read('../LICENSE').replace('\r', '').replace('\n', '\\n'))
configure_file(output: 'license.h', configuration: license)

generator_sources = files(
  'base/arena.c',
  'base/context.c',
  'base/files.c',
  'base/json.c',
  'base/map.c',
  'base/process.c',
  is_windows ? 'base/system_windows.c' : 'base/system_posix.c',
  'base/text.c',
  'cli/check.c',
  'cli/commands.c',
  'cli/config.c',
  'cli/config_package.c',
  'cli/config_runtimes.c',
  'cli/conform.c',
  'cli/diff.c',
  'cli/docs.c',
  'cli/docs_manual.c',
  'cli/doctor.c',
  'cli/doctor_publishing.c',
  'cli/dropped.c',
  'cli/generate.c',
  'cli/history.c',
  'cli/import.c',
  'cli/new_target.c',
  'cli/options.c',
  'cli/print_ir.c',
  'cli/render.c',
  is_windows ? 'cli/render_in_turn.c' : 'cli/render_parallel.c',
  'cli/schemas.c',
  'cli/show.c',
  'cli/show_find.c',
  'cli/show_other.c',
  'cli/show_type.c',
  'cli/source.c',
  'cli/targets.c',
  'emit/differences.c',
  'emit/helpers.c',
  'emit/host.c',
  'emit/host_errors.c',
  'emit/lock.c',
  'emit/lua_ir.c',
  'emit/manifest.c',
  'emit/marks.c',
  'emit/output.c',
  'emit/project.c',
  'emit/syntax.c',
  'emit/target.c',
  'emit/target_table.c',
  'emit/template.c',
  'emit/unified_diff.c',
  'ir/abi.c',
  'ir/build.c',
  'ir/compare.c',
  'ir/defaults.c',
  'ir/deprecations.c',
  'ir/effects.c',
  'ir/export.c',
  'ir/export_api.c',
  'ir/export_json.c',
  'ir/features.c',
  'ir/links.c',
  'ir/names.c',
  'ir/option_summaries.c',
  'ir/runtime.c',
  'ir/runtime_tables.c',
  'ir/shared_names.c',
  'ir/signature.c',
  'ir/subtypes.c',
  'ir/summaries.c',
  'ir/tables.c',
  'ir/types.c',
  'read/autogen.c',
  'read/decls.c',
  get_option('libclang') ? 'read/headers.c' : 'read/no_headers.c',
  'read/inspect.c',
  'read/locate.c',
  'read/native_functions.c',
  'read/registered.c',
  'read/schema_parse.c',
  'read/schema_print.c',
  'read/schema_tokens.c',
  'read/snapshot.c',
  'read/variant.c',
  'read/yaml.c',
  'upgrade/guess.c',
  'upgrade/outline.c',
  'upgrade/report.c',
  'upgrade/report_json.c',
  'upgrade/report_prose.c',
  'upgrade/sites.c',
  'upgrade/tokens.c',
  'upgrade/usage.c',
  'upgrade/uses.c',
  'upgrade/verdict.c',
)

resources = is_windows ? import('windows').compile_resources('windows.rc', depend_files: 'windows.manifest') : []

generator_settings = declare_dependency(
  compile_args: generator_arguments,
  include_directories: '.',
  dependencies: generator_dependencies,
)
generator = declare_dependency(
  link_with: static_library('generator', generator_sources, dependencies: generator_settings),
  dependencies: generator_settings,
)
