# Each folder here that has a meson.build is a suite, and lists its tests in `checks`.
# CONTRIBUTING.md describes an entry.
fs = import('fs')
lister = find_program('harness/list')
languages = run_command(lister, 'targets', check: true).stdout().split()
test_arguments = ['-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())]
settings = {'ATENBIND_BUILD': meson.project_build_root()}

# The checks install what they need, so a plain build has none of them: only the generator's own tests.
suites = get_option('all_tests') ? run_command(lister, 'suites', check: true).stdout().split() : []
by_hand = ['fuzz', 'soak']

# `given` takes any libtorch. The others need the bundled release with its Python, and are skipped,
# never run against another, if the option names anything else.
if get_option('libtorch') == ''
  by_hand += 'given'
else
  libtorch_folder = fs.expanduser(get_option('libtorch'))
  settings += {'LIBTORCH': meson.project_source_root() / libtorch_folder, 'ONLY_LIBTORCH': '1'}
  suites = suites != [] ? suites : ['given', 'import', 'bindings', 'conformance']
endif
add_test_setup('usual', exclude_suites: by_hand, is_default: true)

folders = suites
foreach folder : ['unit', 'golden', 'fuzz']
  folders += folder in folders ? [] : folder
endforeach

# By this the tests know which shared builds belong to the present run.
run_stamp = custom_target(
  'run',
  output: 'run.txt',
  command: ['sh', '-c', 'echo $$; date'],
  capture: true,
  build_always_stale: true,
)

# Meson starts the tests in this order. Shared builds come first, and short tests fill the end.
priorities = {'shared': 400, 'package': 300, 'long': 200, 'middling': 100, 'short': 0}
runner = find_program('harness/run')

foreach suite : folders
  checks = []
  subdir(suite)
  # The suites take turns, since the tests of one tend to wait for the same build.
  turn = 0
  foreach check : suite in suites ? checks : []
    words = []
    words += check['run']
    name = words[0] == 'with_shim_python' ? fs.stem(words[1]) : '-'.join(words)
    name = check.get('name', name)
    order = check.get('order', check.get('long', false) ? 'long' : 'short')
    foreach target : check.get('targets', ['-'])
      turn += order == 'long' ? 1 : 0
      test(
        name,
        runner,
        args: [suite, target, words],
        env: settings + {'TEST_NAME': name.underscorify()},
        depends: [atenbind, run_stamp],
        suite: target == '-' ? suite : [suite, target],
        priority: priorities[order] - (order == 'long' ? turn : 0),
        timeout: suite in by_hand ? 0 : 3000, # waiting for a shared build counts
      )
    endforeach
  endforeach
endforeach

executable('parse_only', 'benchmarks/parse_only.c', dependencies: libclang, build_by_default: false)
