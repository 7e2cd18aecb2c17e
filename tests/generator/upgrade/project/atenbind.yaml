format: 1
decls: decls
extensions: [kinds.yaml]
only: ["k::*", "*cholesky", "*qr", "ren*", matmul, softmax, sum, transpose, _cdist_backward]
