# what users wrote and stored with an earlier release still works: programs, checkpoints, projects, targets and names
checks += {'run': 'frozen_data_is_unchanged'}
foreach listing : ['commands', 'json', 'ids']
  checks += {'run': ['generator_keeps', listing]}
endforeach
checks += {'run': 'the_starter_generates'}
checks += {'run': 'the_project_generates'}
checks += {'run': 'checkpoints_open'}
checks += {'run': 'names_keep_their_signatures', 'targets': languages}
checks += {'run': 'a_rename_is_caught', 'targets': ['c']}
checks += {'run': 'old_programs_run', 'targets': languages, 'order': 'middling'}
