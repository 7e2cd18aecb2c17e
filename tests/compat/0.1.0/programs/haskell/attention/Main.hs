-- | Runs a causal attention block whose weights, and input, PyTorch saved as safetensors.
--
-- > cabal run attention attention.safetensors
module Main (main) where

import Data.Map (Map, (!))
import System.Environment (getArgs)
import System.Exit (die)
import qualified Torch as T

heads :: Int
heads = 4

block :: Map String T.Tensor -> T.Tensor -> IO T.Tensor
block weights x = do
  [batch, time, width] <- T.shape x
  normed <- T.layerNormWith norm x [width]
  qkv <- linear "qkv" normed >>= (`T.view` [batch, time, 3, heads, width `div` heads])
  [q, k, v] <- T.permute qkv [2, 0, 3, 1, 4] >>= T.unbind
  mixed <- T.scaledDotProductAttentionWith causal q k v
  T.transpose mixed 1 2 >>= (`T.reshapeAs` x) >>= linear "out" >>= T.add x
  where
    weight layer = weights ! (layer ++ ".weight")
    bias layer = Just (weights ! (layer ++ ".bias"))
    linear layer input = T.linearWith T.linearOptions {T.linearBias = bias layer} input (weight layer)
    norm = T.layerNormOptions {T.layerNormWeight = Just (weight "norm"), T.layerNormBias = bias "norm"}
    causal = T.scaledDotProductAttentionOptions {T.scaledDotProductAttentionIsCausal = True}

main :: IO ()
main = do
  arguments <- getArgs
  weights <- case arguments of
    [path] -> T.loadSafetensors path
    _ -> die "usage: attention WEIGHTS"
  output <- T.inferenceMode (block weights (weights ! "input"))
  T.toTextWith T.toTextOptions {T.toTextPrecision = 8} output >>= putStrLn
