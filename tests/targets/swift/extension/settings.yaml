module: Tensors
