-- | usage: extension LIBRARY. The package is a subset, generated with the settings.yaml here.
module Main (main) where

import qualified Acme.Tensors as T
import Control.Exception (try)
import Control.Monad (when)
import System.Environment (getArgs)

main :: IO ()
main = do
  [library] <- getArgs
  x <- T.vector [1, 2 :: Float]
  Left failure <- try (T.myopsScale x)
  when (T.errorKind failure == T.KindNotImplemented) (putStrLn "not loaded yet")
  T.loadLibrary library
  twice <- T.myopsScale x
  T.print twice
  T.myopsScaleWith T.myopsScaleOptions {T.myopsScaleK = 3} x >>= T.add twice >>= T.print
