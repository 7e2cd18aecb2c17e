module Main (main) where

import Control.Monad (foldM)
import qualified Torch as T

main :: IO ()
main = T.scope $ do
  let step cache token = T.scope $ do
        entry <- T.vector [token :: Int]
        T.cat [cache, entry] >>= T.replace cache
  cache <- T.vector ([] :: [Int]) >>= \empty -> foldM step empty [1 .. 5]
  print cache
  T.liveHandles >>= print
