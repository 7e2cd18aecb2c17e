/// A program for libtorch 2.10.0. It once called x.qr (), and a comment is no call.
module App

open Atenbind
open Atenbind.Private

let solve (x: Tensor) (dim: int64) =
    let rows = "rows"
    let cholesky = x.linalg_cholesky ()
    ignore (cholesky.matmul x)
    ignore (x.cholesky ())
    ignore (torch.qr x)
    ignore (x.softmax 0)
    ignore (x.softmax dim)
    ignore (x.softmax "rows")
    ignore (torch.softmax (x, rows))
    ignore (x.sum [ 0 ])
    ignore (x.sum ([ "rows" ], keepdim = true))
    ignore (List.sum [ 1; 2 ]) (* x.cholesky () *)
    ignore (torch._cdist_backward (x, x, x, 2.0, x))
    ignore (torch._cdist_backward (grad = x, x1 = x, x2 = x, p = 2.0, cdist = x))
    $"x.qr () of {x.cholesky ()}"
