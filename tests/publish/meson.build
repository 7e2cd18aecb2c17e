# portable packages from local feeds, the shim's wheel on PyPI's torch, and a deployed folder
consumers = []
foreach target : languages
  consumers += target == 'c' ? [] : target
endforeach
checks += {'run': 'shim_installs_from_a_wheel', 'long': true}
checks += {'run': 'consumer_builds', 'targets': consumers, 'long': true}
checks += {'run': 'shim_installs_from_source', 'long': true}
checks += {'run': 'programs_run_on_both_wheels', 'order': 'middling'}
checks += {'name': 'portable_packages_are_generated', 'run': 'use_packages'}
checks += {'run': 'missing_shim_is_explained'}
checks += {'run': 'isolated_build_is_explained'}
checks += {'run': 'workflow_is_valid'}
