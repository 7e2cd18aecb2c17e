calls += files('../../units/optim_steps.cpp')
runtime_glue += files('../../units/nn.cpp')
parts_glue += files('../../units/optim.cpp')

# Python never fuses a product with a sum, and the rates and bounds computed here must have its bits.
backend_arguments += cpp.get_supported_arguments('-ffp-contract=off')
