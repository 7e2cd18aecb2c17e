# out/c on other releases (RELEASES, default 2.1.0 2.5.1 2.10.0), and generating from each of them
releases = run_command('sh', '-c', 'echo ${RELEASES:-2.1.0 2.5.1 2.10.0}', check: true).stdout().split()
oldest = releases[0]
foreach release : releases
  checks += {'run': ['release_builds', release], 'long': true}
  checks += {'run': ['release_imports', release], 'long': true}
endforeach
checks += {'run': ['own_declarations_work', oldest], 'long': true}
foreach release : releases
  checks += {'run': ['release_conforms', release], 'order': 'middling'}
endforeach
checks += {'run': ['one_program_runs_on_both', oldest], 'targets': languages, 'order': 'middling'}
checks += {'run': 'unknown_types_are_no_failed_build'}
