-- | Prints the seconds that a training step takes, and the last loss.
--
-- usage: train-bench cnn|transformer STEPS
module Main (main) where

import Control.Monad (replicateM_)
import GHC.Clock (getMonotonicTime)
import System.Environment (getArgs)
import System.Exit (die)
import Text.Printf (printf)
import qualified Torch as T
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer

-- | The layers, the input and the size of a batch.
type Work = ([IO NN.Module], IO T.Tensor, Int)

cnn :: Work
cnn = (stage 1 16 ++ stage 16 32 ++ [NN.flatten, NN.linear 1568 10], T.randn [16, 1, 28, 28], 16)
  where
    padded = NN.conv2dOptions {NN.conv2dPadding = T.IntValue 1}
    stage from to = [NN.conv2dWith padded from to [3], NN.batchNorm2d to, NN.relu, NN.maxPool2d [2]]

transformer :: Work
transformer = ([NN.embedding 100 64, layer, layer, NN.flatten, NN.linear 2048 10], T.randint 100 [8, 32], 8)
  where
    layer = NN.transformerEncoderLayerWith options 64 4
    options =
      NN.transformerEncoderLayerOptions
        { NN.transformerEncoderLayerDimFeedforward = 128,
          NN.transformerEncoderLayerBatchFirst = True
        }

main :: IO ()
main = do
  arguments <- getArgs
  ((layers, input, batch), steps) <- case arguments of
    ["cnn", steps] -> (,) cnn <$> readIO steps
    ["transformer", steps] -> (,) transformer <$> readIO steps
    _ -> die "usage: train-bench cnn|transformer STEPS"
  model <- T.manualSeed 0 >> sequence layers >>= NN.sequential
  (x, y) <- (,) <$> input <*> T.randint 10 [batch]
  optimizer <- Module.parameters model >>= Optim.adamw
  criterion <- NN.crossEntropyLoss
  let step = do
        Optimizer.zeroGrad optimizer
        loss <- Module.forward model x >>= \scores -> Module.forwardLoss criterion scores y
        loss <$ (T.backward loss >> Optimizer.step optimizer)
  replicateM_ 3 (T.scope step)
  start <- getMonotonicTime
  replicateM_ (steps - 1) (T.scope step)
  loss <- T.scope (step >>= T.itemAs)
  end <- getMonotonicTime
  printf "%.8e %.8e\n" ((end - start) / fromIntegral steps) (realToFrac (loss :: Float) :: Double)
