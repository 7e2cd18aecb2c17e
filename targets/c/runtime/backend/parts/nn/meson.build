backend_sources += files('../../units/nn.cpp')
