-- | A program for libtorch 2.10.0. It once called qr, and a comment is no call.
module App where

import Torch hiding (rename)
import Prelude (IO, String, pure)

rename :: String -> String
rename name = name

{- cholesky x -}
solve :: Tensor -> IO String
solve x = do
  square <- matmul x x
  _ <- cholesky square
  _ <- linalgCholesky square
  _ <- qrWith qrOptions square
  _ <- softmax square 0
  _ <- softmaxDimname square "rows"
  pure (rename "qr")
