-- | A quantized linear layer, through its packed-parameter class. The package has the operators that
-- libtorch registers outside aten.
--
-- usage: registered IN OUT
module Main (main) where

import System.Environment (getArgs)
import qualified Torch as T
import Torch.Value (dict, (.=))

main :: IO ()
main = do
  [input, output] <- getArgs
  tensors <- T.loadTensors input
  Just [x, weight, bias] <- pure (mapM (`lookup` tensors) ["x", "weight", "bias"])
  packed <- T.quantizedLinearPrepackWith T.quantizedLinearPrepackOptions {T.quantizedLinearPrepackB = Just bias} weight
  y <- T.quantizedLinear x packed 0.05 64
  (weightAgain, biasAgain) <- T.quantizedLinearUnpack packed
  T.saveCheckpoint output (dict ["y" .= y, "weight" .= weightAgain, "bias" .= biasAgain])
