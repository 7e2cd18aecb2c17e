# diff's verdicts against the compilers, the size of an upgrade's diff, the Action and the hook; needs no libtorch
checks += {'run': 'the_project_upgrades', 'long': true}
checks += {'run': 'the_hook_guards_a_commit', 'long': true}
checks += {'run': 'lua_5_5_writes_the_same', 'long': true}
checks += {'run': 'verdicts_agree', 'targets': languages, 'order': 'middling'}
checks += {'run': 'an_outside_target_is_judged'}
checks += {'name': 'few_hunks_are_comments', 'run': ['few_hunks_are_comments', '2.10.0', '2.14.1']}
checks += {'name': 'older_habits_add_no_hunks', 'run': 'with_older_habits'}
checks += {'run': 'the_action_is_valid'}
checks += {'run': 'the_action_annotates'}
