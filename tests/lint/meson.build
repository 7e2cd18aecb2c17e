# each language's linter and formatter, on the hand-written code; scripts/lint runs it
foreach linter : ['clang_format', 'luacheck', 'shellcheck', 'ruff_check', 'ruff_format']
  checks += {'name': linter, 'run': ['lint', linter]}
endforeach
checks += {'run': 'tidy_generator', 'long': true}
checks += {'run': 'tidy_tests', 'long': true}
foreach file : run_command(lister, 'files', 'targets/c/runtime/backend/units/*.cpp', check: true).stdout().split()
  checks += {'run': ['tidy_unit', fs.stem(file)], 'long': true}
endforeach
checks += {'run': 'tidy_outside_units', 'long': true}
checks += {'run': 'tidy_c_programs', 'order': 'middling'}
checks += {'run': 'lint_language', 'targets': languages}
