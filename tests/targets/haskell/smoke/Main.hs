-- | One program that must run unchanged on every release of libtorch.
module Main (main) where

import Control.Exception (try)
import Control.Monad (when)
import qualified Torch as T

main :: IO ()
main = do
  x <- T.fromList [2, 3] [0 .. 5 :: Float] >>= T.setRequiresGrad
  y <- T.transpose x 0 1 >>= T.matmul x
  T.detach y >>= T.print
  T.noGrad (T.sumDim y (Just [1]) >>= T.print)
  T.sum y >>= T.backward
  T.grad x >>= mapM_ T.print
  Left failure <- try (T.select x 0 9)
  when (T.errorKind failure == T.KindIndex) (putStrLn "caught an index error")
