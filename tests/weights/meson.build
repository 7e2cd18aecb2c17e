# GPT-2 in Go against transformers, and the loaders on compiled and changing models
checks += {'run': 'gpt2_equals_pytorch', 'targets': ['go'], 'long': true}
checks += {'run': 'models_in_use'}
