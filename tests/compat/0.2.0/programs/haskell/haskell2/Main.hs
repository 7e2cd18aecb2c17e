module Main (main) where

import Control.Monad (replicateM_, (>=>))
import qualified Torch as T
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer
import Torch.Value (dict, (.:), (.=))

main :: IO ()
main = do
  T.manualSeed 0
  model <- NN.newModule
  hidden <- NN.linear 2 8 >>= Module.add model "hidden"
  output <- NN.linearWith NN.linearOptions {NN.linearBias = False} 8 1 >>= Module.add model "output"
  let forward = Module.forward hidden >=> T.tanh >=> Module.forward output
  x <- T.fromList [4, 2] [0, 0, 0, 1, 1, 0, 1, 1 :: Float]
  y <- T.fromList [4, 1] [0, 1, 1, 0 :: Float]
  adam <- Module.parameters model >>= Optim.adamWith Optim.adamOptions {Optim.adamLr = 0.05}
  replicateM_ 200 . T.scope $ do
    Optimizer.zeroGrad adam
    forward x >>= (`T.mseLoss` y) >>= T.backward
    Optimizer.step adam
  forward x >>= (`T.gtScalar` 0.5) >>= T.toList >>= \answers -> print (answers :: [Bool])

  state <- Module.stateDict model
  let checkpoint = dict ["model" .= state, "step" .= (200 :: Int)] -- for T.saveCheckpoint
  weights <- checkpoint .: "model"
  print (map fst (weights :: [(String, T.Tensor)]))
