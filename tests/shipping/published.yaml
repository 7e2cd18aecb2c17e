# A maintainer's project. The text has the characters that some package format gives a meaning to.
format: 1
output: out
portable: true
only: [matmul, mse_loss, mul.Scalar, requires_grad_, sub_.Tensor, tanh, item]
package:
  version: 1.2.3
  license: Apache-2.0
  authors: ["Example & Co. é <torch@example.org>"]
  repository: https://example.org/torch.git
  description: 'Tensors: 100% "portable"; $(really) <b>'
  wheel: example-shim
  documentation: https://example.org/torch/docs/
  runtime_url: http://ADDRESS/v{version}
settings:
  go:
    module: example.org/torch
