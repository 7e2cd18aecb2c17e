# every operator's arguments and results, and PyTorch's own samples, in each language
checks += {'run': 'samples_are_recorded', 'order': 'shared'}
checks += {'run': 'every_operator_conforms', 'targets': languages, 'long': true}
checks += {'run': 'an_idle_driver_fails'}
foreach fault : ['none', 'arguments_swapped', 'wrong_default', 'none_as_empty', 'results_swapped']
  checks += {'run': ['seeded_fault', fault]}
endforeach
