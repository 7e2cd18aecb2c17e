# serving, training, hooks, reloads, moves, saves and collections at once, on tasks that change thread
checks += {'run': 'survives', 'targets': languages, 'order': 'middling'}
checks += {'run': 'has_no_races', 'targets': ['c'], 'long': true}
