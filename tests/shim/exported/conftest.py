"""PyTorch's modules and samples are millions of objects, which Python's collector would keep tracing."""

import gc

gc.set_threshold(50_000, 20, 100)
