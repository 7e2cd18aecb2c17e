# the operators that libtorch and torchvision register outside aten: listed, bound, compiled and run
checks += {'run': 'schemas_lists_what_is_registered', 'order': 'middling'}
checks += {'run': 'all_compile_and_a_quantized_layer_runs', 'targets': languages, 'long': true}
checks += {'run': 'torchvision_runs', 'long': true}
checks += {'run': 'a_new_object_type_needs_no_line_in_a_target'}
