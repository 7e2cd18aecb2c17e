module Main (main) where

import Control.Exception (try)
import qualified Torch as T
import Torch.Notation

main :: IO ()
main = do
  x <- T.tensor [[1.0, 2.0], [3.0, 4.0]] >>= T.setRequiresGrad
  T.scope $ do
    squares <- x .** 2 .+ 1
    rows <- T.sumDimWith T.sumDimOptions {T.sumDimKeepdim = True} squares (Just [1])
    T.sum rows >>= T.backward
    T.shape rows >>= print
    Just gradient <- T.grad x
    gradient .! [T.All, T.At (-1)] >>= print
  Left failure <- try (T.select x 0 9)
  print (T.errorKind failure)
