cmocka = dependency('cmocka', required: get_option('tests'), include_type: 'system')
test_arguments = ['-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())]

if cmocka.found()
  support = static_library(
    'support',
    'unit/support.c',
    c_args: test_arguments,
    dependencies: [generator, cmocka],
    build_by_default: false,
  )
  foreach name : ['base', 'schema', 'readers', 'headers', 'ir', 'compare', 'emit', 'properties']
    program = executable(
      'test_' + name,
      'unit/test_@0@.c'.format(name),
      c_args: test_arguments,
      link_with: support,
      dependencies: [generator, cmocka],
      build_by_default: false,
    )
    test(name, program, suite: 'unit', timeout: 300)
  endforeach
else
  test('unit', find_program('sh'), args: ['-c', 'echo "skipped: this build has no cmocka"; exit 77'], suite: 'unit', verbose: true)
endif

test('golden', find_program('golden/run'), args: atenbind, suite: 'golden', timeout: 300)

# `given` takes any libtorch. The others need the bundled release with its Python, and are skipped,
# never run against another, if the option names anything else.
libtorch_folder = import('fs').expanduser(get_option('libtorch'))
if libtorch_folder != ''
  foreach suite : ['given', 'import', 'bindings', 'conformance']
    test(
      suite,
      find_program('../scripts/test'),
      args: suite,
      env: {
        'LIBTORCH': meson.project_source_root() / libtorch_folder,
        'ONLY_LIBTORCH': '1',
        'ATENBIND_BUILD': meson.project_build_root(),
      },
      suite: 'libtorch',
      is_parallel: false,
      timeout: 0,
      verbose: true,
    )
  endforeach
endif

executable('parse_only', 'benchmarks/parse_only.c', dependencies: libclang, build_by_default: false)

if get_option('fuzz')
  subdir('fuzz')
endif
