parts_glue += files('../../units/models.cpp')
