# the runtime's own functions against Python, on awkward tensors (SEED chooses the sample)
checks += {'run': 'runtime_equals_python', 'long': true}
