# the cases, the replay, the plans, the loaders and running out of memory, on CUDA; skipped without a device
checks += {'run': 'shim_tests_pass', 'long': true}
checks += {'run': 'plans_run', 'long': true}
checks += {'run': 'memory_comes_back'}
checks += {'run': 'cases_pass_on_cuda', 'targets': languages, 'long': true}
checks += {'run': 'samples_replay', 'targets': languages, 'long': true}
