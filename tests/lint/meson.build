# each language's linter and formatter, on the hand-written code; scripts/lint runs it
foreach linter : ['clang_format', 'luacheck', 'shellcheck', 'ruff_check', 'ruff_format']
  checks += {'name': linter, 'run': ['lint', linter]}
endforeach
checks += {'run': 'layers_depend_one_way'}
checks += {'run': 'tidy_generator', 'long': true}
checks += {'run': 'tidy_tests', 'long': true}
checks += {'run': 'tidy_backend', 'long': true}
checks += {'run': 'tidy_c_programs', 'order': 'middling'}
checks += {'run': 'lint_language', 'targets': languages}
