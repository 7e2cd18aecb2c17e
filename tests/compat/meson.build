# what was written against atenbind 0.1.0 still works: targets, projects, programs, names and the ABI
checks += {'run': 'frozen_data_is_unchanged'}
foreach listing : ['commands', 'json', 'ids']
  checks += {'run': ['generator_keeps', listing]}
endforeach
checks += {'run': 'the_starter_generates'}
checks += {'run': 'a_featureless_target_sees_the_same'}
checks += {'run': 'the_project_generates'}
checks += {'run': 'names_keep_their_signatures', 'targets': languages}
checks += {'run': 'a_rename_is_caught', 'targets': ['c']}
checks += {'run': 'old_programs_run', 'targets': languages, 'order': 'middling'}
checks += {'run': 'the_old_go_target_works', 'targets': ['go'], 'long': true}
