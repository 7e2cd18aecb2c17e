# the commands as a user meets them, and that out/ is up to date; needs no libtorch
checks += {'run': 'out_is_up_to_date'}
foreach name : [
  'usage_is_explained',
  'bad_input_leaves_the_output',
  'check_tells_what_to_run',
  'interruptions_are_harmless',
  'a_project_file_is_followed',
  'the_bundled_releases_differ',
  'a_new_target_generates',
  'the_reference_lists_every_field',
  'the_readme_shows_real_output',
  'the_documented_configuration_works',
  'the_configuration_is_found_upwards',
  'a_clone_with_autocrlf_is_up_to_date',
  'every_file_is_marked',
  'own_files_are_spared',
  'a_dropped_target_is_noticed',
  'two_runs_at_once_succeed',
  'check_has_formats',
  'versions_are_explained',
  'keep_going_skips_what_cannot_be_bound',
  'a_shared_name_stays_put',
  'package_settings_reach_targets',
  'features_hide_functions',
  'a_cause_is_one_entry',
  'markdown_fits_a_pull_request',
  'diff_follows_the_configuration',
  'sources_choose_the_changes',
]
  checks += {'name': name, 'run': ['in_empty_folder', name]}
endforeach
