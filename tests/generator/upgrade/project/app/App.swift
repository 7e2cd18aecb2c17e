// A program for libtorch 2.10.0. It once called x.qr(), and a comment is no call.

private struct Sheet {
  func rename(to name: String) {}
}

func solve(x: Tensor, dim: Int) throws -> String {
  let rows = "rows"
  let cholesky = try x.linalgCholesky()
  _ = try cholesky.matmul(x)
  _ = try x.cholesky()
  _ = try qr(x)
  _ = try x.softmax(dim: 0)
  _ = try x.softmax(dim: dim)
  _ = try x.softmax(dim: "rows")
  _ = try softmax(x, dim: rows)
  _ = try x.sum(dim: [0])
  _ = try x.sum(dim: ["rows"], keepdim: true)
  Sheet().rename(to: "x.qr()")
  return "x.qr() of \(try x.cholesky())"
}
