-- | Trains a small model through a published package, as ../go/main.go does.
module Main (main) where

import Control.Exception (catch, throwIO)
import Control.Monad (forM_, replicateM)
import System.Exit (ExitCode (..), exitWith)
import Text.Printf (printf)
import qualified Torch as T

main :: IO ()
main = do
  version <-
    T.libtorchVersion `catch` \failure ->
      if T.errorKind failure == T.KindLoad
        then putStrLn (T.errorMessage failure) >> exitWith (ExitFailure 3)
        else throwIO failure
  x <- T.fromList [4, 2] [0, 0, 0, 1, 1, 0, 1, 1 :: Float]
  y <- T.fromList [4, 1] [0, 1, 1, 0 :: Float]
  hidden <- T.fromList [2, 3] [1, -0.5, 0.5, 1, 0.25, -1 :: Float] >>= T.setRequiresGrad
  output <- T.fromList [3, 1] [0.5, -0.5, 0.25 :: Float] >>= T.setRequiresGrad
  losses <- replicateM 100 $ do
    loss <- T.matmul x hidden >>= T.tanh >>= (`T.matmul` output) >>= (`T.mseLoss` y)
    T.backward loss
    T.noGrad . forM_ [hidden, output] $ \weight -> do
      Just grad <- T.grad weight
      T.mulScalar grad 0.25 >>= T.subInPlace weight >>= T.clearGrad
    T.itemAs loss
  printf "libtorch %s, loss %.4f\n" version (last losses :: Float)
