# series of calls with the values that PyTorch gives, through the ABI and replayed in each language
foreach file : run_command(lister, 'files', 'tests/plans/[!_]*.py', check: true).stdout().split()
  checks += {'name': 'plan_' + fs.stem(file), 'run': ['with_shim_python', 'tests/shim/support/plans.py', 'run', fs.stem(file)]}
endforeach
checks += {'run': 'plans_replay', 'targets': languages, 'long': true}
