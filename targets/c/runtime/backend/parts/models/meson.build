backend_sources += files('../../units/models.cpp')
