cmocka = dependency('cmocka', required: get_option('tests'), include_type: 'system')
if is_windows
  test('unit', find_program('sh'), args: ['-c', 'echo "skipped: these tests need POSIX"; exit 77'], suite: 'unit', verbose: true)
  subdir_done()
elif not cmocka.found()
  test('unit', find_program('sh'), args: ['-c', 'echo "skipped: this build has no cmocka"; exit 77'], suite: 'unit', verbose: true)
  subdir_done()
endif

support = static_library(
  'support',
  'support.c',
  c_args: test_arguments,
  dependencies: [generator, cmocka],
  build_by_default: false,
)
foreach name : ['base', 'schema', 'readers', 'headers', 'ir', 'compare', 'emit', 'properties']
  program = executable(
    'test_' + name,
    'test_@0@.c'.format(name),
    c_args: test_arguments,
    link_with: support,
    dependencies: [generator, cmocka],
    build_by_default: false,
  )
  test(name, program, suite: 'unit', timeout: 600)
endforeach
