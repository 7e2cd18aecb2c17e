format: 1
libtorch: libtorch
yaml: native_functions.yaml
targets: [go]
only: [relu]
output: from-libtorch
