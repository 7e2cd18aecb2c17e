# jobs of several processes: the example `parallel` by hand, under torchrun, on two machines and mixed
checks += {'run': 'two_ranks_have_pythons_checksum', 'targets': languages}
checks += {'run': 'torchrun_starts_the_ranks', 'targets': languages}
checks += {'run': 'two_machines_train_together', 'targets': ['go']}
checks += {'run': 'three_languages_train_together'}
checks += {'run': 'torchrun_restarts_from_the_checkpoint'}
foreach release : ['2.1.0', '2.5.1']
  checks += {'run': ['a_python_rank_of_another_release_does_no_harm', release]}
endforeach
