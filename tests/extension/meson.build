# a small binding with an extension's operator and other package names; the golden fixtures compile
checks += {'name': 'subset_shim_builds', 'run': 'use_subset', 'long': true}
checks += {'run': 'left_out_parts_say_so'}
checks += {'run': 'extension_runs', 'targets': languages, 'order': 'middling'}
checks += {'run': 'fixtures_compile', 'targets': languages, 'order': 'middling'}
