# each language's cases, examples and documented programs, against a real libtorch
checks += {'name': 'shim_builds', 'run': 'use_shim', 'order': 'shared'}
checks += {'name': 'fixtures_are_written', 'run': 'use_fixtures', 'order': 'shared'}
checks += {'name': 'package_builds', 'run': 'use_package', 'targets': languages, 'order': 'package'}
checks += {'run': 'cases_pass', 'targets': languages, 'long': true}
checks += {'run': 'smoke_passes', 'targets': languages}
checks += {'run': 'conversions_agree', 'targets': languages}
checks += {'run': 'documented_programs_run', 'targets': languages}
foreach example : ['lstm', 'attention', 'serve']
  checks += {'run': ['example_passes', example], 'targets': languages}
endforeach

# Each toolchain's own checks. A language's tests take turns, so the languages alternate.
own_checks = {}
foreach target : languages
  toolchain = files('../targets' / target / 'toolchain.sh')
  own_checks += {target: run_command(lister, 'checks', toolchain, check: true).stdout().split('\n')}
endforeach
foreach index : range(99)
  foreach target, lines : own_checks
    names = lines.get(index, '').split('\t')
    if names.length() == 2
      checks += {'name': names[0], 'run': ['own_check', names[1]], 'targets': [target], 'order': 'middling'}
    endif
  endforeach
endforeach
