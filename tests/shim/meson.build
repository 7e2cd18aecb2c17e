# the shim through its ABI, from Python: faults, limits and all that is the same in every language
foreach file : run_command(lister, 'files', 'tests/shim/test_*.py', check: true).stdout().split()
  checks += {'run': ['with_shim_python', file], 'order': 'middling'}
endforeach
