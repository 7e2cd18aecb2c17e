# What libtorch says that it will remove. The suite `conformance` compares this with the warnings that
# PyTorch's samples raise. A key is a glob of operators, or an enum's member.
#   since  the first release in which the warning was seen, if 2.1 does not give it
#   use    what takes its place
operators:
  _aminmax: {use: aminmax}
  _lu_with_info: {use: linalg_lu_factor_ex}
  chain_matmul: {use: linalg_multi_dot}
  cholesky: {use: linalg_cholesky}
  "fbgemm_*": {use: "an exported model that is optimized to int8"}
  frobenius_norm: {use: linalg_vector_norm}
  ger: {use: outer}
  lu_solve: {use: linalg_lu_solve}
  nuclear_norm: {use: linalg_matrix_norm}
  qr: {use: linalg_qr}
  "quantize_per_*": {since: "2.14", use: &integers "a tensor of int8 with its scale beside it"}
  "_*_quantized_tensor": {since: "2.14", use: *integers}
  "_empty*_affine_quantized": {since: "2.14", use: *integers}
  "scatter*.reduce*": {use: scatter_reduce}
  triangular_solve: {use: linalg_solve_triangular}

members:
  ScalarType.QInt8: {since: "2.14", use: *integers}
  ScalarType.QUInt8: {since: "2.14", use: *integers}
  ScalarType.QInt32: {since: "2.14", use: *integers}
