# Meson runs the tests that need only the generator. scripts/test runs the rest, with pytest.
test_arguments = ['-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())]
subdir('unit')
subdir('fuzz')
test('golden_files', find_program('golden/run'), args: atenbind, suite: 'golden', timeout: 600)

# `given` takes any libtorch. The others need the bundled release with its Python, and are skipped,
# never run against another, if the option names anything else.
if get_option('libtorch') != ''
  test(
    'libtorch',
    find_program('../scripts/test'),
    args: ['given', 'import', 'bindings', 'conformance'],
    env: {
      'ATENBIND_BUILD': meson.project_build_root(),
      'LIBTORCH': meson.project_source_root() / import('fs').expanduser(get_option('libtorch')),
      'ONLY_LIBTORCH': '1',
    },
    is_parallel: false,
    timeout: 0,
    verbose: true,
  )
endif

executable('parse_only', 'benchmarks/parse_only.c', dependencies: libclang, build_by_default: false)
