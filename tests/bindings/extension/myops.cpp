// A library of one operator, as a user of PyTorch would write it.
#include <ATen/core/Tensor.h>
#include <torch/library.h>

TORCH_LIBRARY(myops, library) {
  library.def("scale(Tensor x, float k=2.0) -> Tensor",
              [](const at::Tensor &x, double k) { return x.mul(k); });
}
