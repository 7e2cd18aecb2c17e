module Main (main) where

import Control.Exception (try)
import qualified Torch as T
import Torch.Infix

main :: IO ()
main = do
  x <- T.fromList [2, 2] [1, 2, 3, 4 :: Float] >>= T.setRequiresGrad
  T.scope $ do
    squares <- x .* x
    rows <- T.sumDimWith T.sumDimOptions {T.sumDimKeepdim = True} squares (Just [1])
    T.sum rows >>= T.backward
    T.shape rows >>= print
    Just gradient <- T.grad x
    T.getItem gradient [T.All, T.At (-1)] >>= print
  Left failure <- try (T.select x 0 9)
  print (T.errorKind failure)
