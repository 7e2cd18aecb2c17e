parts_glue += files('batches.cpp', 'collate.cpp', 'loader.cpp', 'sources.cpp')
