# training in each language, against the same programs in Python
checks += {'run': 'finetuning_resumes_with_pythons_bits', 'targets': languages}
checks += {'run': 'training_benchmark_has_pythons_losses', 'targets': languages}
