parts_glue += files('decompositions.cpp', 'jacobians.cpp', 'levels.cpp', 'variables.cpp')
