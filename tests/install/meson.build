# installing from a clone, an archive and a Debian package; fresh consumer projects; doctor
checks += {'run': 'a_new_project_runs', 'targets': languages, 'long': true}
checks += {'run': 'doctor_sees_a_moved_libtorch', 'long': true}
checks += {'run': 'from_a_clone', 'long': true}
checks += {'run': 'from_a_debian_package', 'order': 'middling'}
checks += {'run': 'from_the_archive', 'order': 'middling'}
checks += {'run': 'the_installed_kit_proves_a_binding', 'targets': ['c'], 'order': 'middling'}
checks += {'run': 'the_readme_runs_a_program', 'targets': ['go']}
checks += {'run': 'bundle_runs_alone', 'targets': ['c']}
checks += {'run': 'free_threaded_prefix_is_found'}
checks += {'run': 'missing_part_stops_the_build'}
checks += {'run': 'doctor_sees_another_release'}
checks += {'run': 'doctor_sees_another_release_on_the_path'}
checks += {'run': 'doctor_sees_an_old_libstdcxx'}
