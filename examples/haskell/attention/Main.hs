-- | Runs a causal attention block whose weights, and input, PyTorch saved.
--
-- > cabal run attention attention.safetensors
module Main (main) where

import Data.List (partition)
import System.Environment (getArgs)
import System.Exit (die)
import qualified Torch as T
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module

width, heads :: Int
(width, heads) = (16, 4)

-- | Adds the layers to a module, and returns the function that applies them.
attention :: NN.Module -> IO (T.Tensor -> IO T.Tensor)
attention model = do
  norm <- NN.layerNorm [width] >>= Module.add model "norm"
  qkv <- NN.linear width (3 * width) >>= Module.add model "qkv"
  out <- NN.linear width width >>= Module.add model "out"
  let causal = T.scaledDotProductAttentionOptions {T.scaledDotProductAttentionIsCausal = True}
  pure $ \x -> do
    [batch, time, _] <- T.shape x
    packed <- Module.forward norm x >>= Module.forward qkv >>= (`T.view` [batch, time, 3, heads, -1])
    [q, k, v] <- T.permute packed [2, 0, 3, 1, 4] >>= T.unbind
    mixed <- T.scaledDotProductAttentionWith causal q k v
    T.transpose mixed 1 2 >>= (`T.reshapeAs` x) >>= Module.forward out >>= T.add x

main :: IO ()
main = do
  arguments <- getArgs
  ([(_, input)], weights) <- case arguments of
    [path] -> partition ((== "input") . fst) <$> T.loadTensors path
    _ -> die "usage: attention WEIGHTS"
  model <- NN.newModule
  forward <- attention model
  _ <- Module.loadStateDict model weights
  Module.eval model
  output <- T.inferenceMode (forward input)
  T.toTextWith T.toTextOptions {T.toTextPrecision = 8} output >>= putStrLn
