module Main (main) where

import qualified Torch as T

main :: IO ()
main = do
  x <- T.ones [2]
  T.ger x x >>= T.print -- refused
  print T.Qint8 -- refused
