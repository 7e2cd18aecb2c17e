module Main (main) where

import Control.Exception (ErrorCall (..), throwIO, try)
import qualified Torch as T

-- | Rounds, but passes the gradient through unchanged.
straightThrough :: [T.Tensor] -> IO [T.Tensor]
straightThrough = T.applyFunction (\_ -> mapM T.round) (\_ -> pure . map Just)

main :: IO ()
main = do
  x <- T.vector [0.4, 1.6 :: Float] >>= T.setRequiresGrad
  [y] <- straightThrough [x]
  T.dot y y >>= T.backward
  T.grad x >>= print
  _ <- T.registerHook x (\_ -> throwIO (ErrorCall "from the hook"))
  Left (ErrorCall message) <- try (T.sum x >>= T.backward)
  putStrLn message
