-- | Trains a small transformer to tell the largest digit so far, and exports it for Python and ONNX.
--
-- > cabal run transformer model.pt2
module Main (main) where

import Control.Monad (replicateM_)
import System.Environment (getArgs)
import System.Exit (die)
import qualified Torch as T
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer

digits, longest, width :: Int
(digits, longest, width) = (10, 16, 32)

-- | Adds the layers to a module. The function maps [batch, length] digits to [batch, length, digits] scores.
network :: NN.Module -> IO (T.Tensor -> IO T.Tensor)
network model = do
  let options = NN.transformerEncoderLayerOptions {NN.transformerEncoderLayerDimFeedforward = 64, NN.transformerEncoderLayerBatchFirst = True}
  embed <- NN.embedding digits width >>= Module.add model "embed"
  place <- NN.embedding longest width >>= Module.add model "place"
  block <- NN.transformerEncoderLayerWith options width 4 >>= Module.add model "block"
  output <- NN.linear width digits >>= Module.add model "head"
  pure $ \rows -> do
    count <- T.size rows 1
    places <- T.arange (fromIntegral count) >>= Module.forward place
    x <- Module.forward embed rows >>= (`T.add` places)
    mask <- NN.causalMask count
    Module.forwardEncoderWith Module.forwardEncoderOptions {Module.forwardEncoderMask = Just mask} block x >>= Module.forward output

train :: NN.Module -> (T.Tensor -> IO T.Tensor) -> IO ()
train model forward = do
  adam <- Module.parameters model >>= Optim.adamWith Optim.adamOptions {Optim.adamLr = 0.01}
  replicateM_ 150 . T.scope $ do
    rows <- T.randint digits [32, longest]
    (largest, _) <- T.cummax rows 1
    scores <- forward rows
    loss <- T.transpose scores 1 2 >>= (`T.crossEntropyLoss` largest)
    Optimizer.zeroGrad adam >> T.backward loss >> Optimizer.step adam
  Module.eval model

main :: IO ()
main = do
  arguments <- getArgs
  path <- case arguments of
    [path] -> pure path
    _ -> die "usage: transformer MODEL.pt2"
  T.manualSeed 0
  model <- NN.newModule
  forward <- network model
  train model forward

  -- The batch size and the length differ between the examples, so both are dynamic.
  examples <- mapM (T.randint digits) [[2, 5], [3, 8]]
  exported <- T.exportModel (mapM forward) (map pure examples)
  T.exportedModelSave exported path
  scores <- T.fromList [1, 4] [3, 1, 4, 1 :: Int] >>= forward >>= T.toList
  print (scores :: [Float])
