{-# OPTIONS_GHC -O #-}

-- | Times the rounds of tests/benchmarks/features.toml. README.md, beside it, has the arguments.
module Main (main) where

import Control.Exception (evaluate, try)
import Control.Monad (forM_, replicateM, replicateM_, zipWithM, (>=>))
import Data.Maybe (listToMaybe)
import GHC.Clock (getMonotonicTimeNSec)
import System.Environment (getArgs)
import System.IO (hFlush, stdout)
import qualified Torch as T
import qualified Torch.Autodiff as Autodiff
import qualified Torch.Datasets as Datasets
import qualified Torch.Datasets.Loader as Loader
import qualified Torch.Functional as Functional
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import Torch.Notation
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer
import qualified Torch.Pure as P

backward :: T.Tensor -> IO ()
backward = T.sum >=> T.backward

square :: T.Tensor -> IO T.Tensor
square x = do
  [output] <- T.applyFunction forward slopes [x]
  pure output
  where
    forward context inputs = T.functionContextSaveForBackward context inputs >> mapM T.square inputs
    slopes context gradients = T.functionContextSavedTensors context >>= zipWithM slope gradients
    slope gradient input = Just <$> (T.mul input gradient >>= (`T.mulScalar` 2))

gradientsOf :: NN.Module -> [T.Tensor] -> IO [T.Tensor]
gradientsOf layers rows = Module.parameters layers >>= Autodiff.grad score
  where
    score weights = mapM (Module.functionalCall layers weights >=> T.sum) rows

residual :: P.Tensor -> [P.Tensor] -> P.Tensor
residual x weights = P.sum (layer (drop 2 weights) (P.relu (layer weights x)) + x)
  where
    layer own input = P.linearWith P.linearOptions {P.linearBias = Just (own !! 1)} input (head own)

inScopes :: Int -> Int -> IO a -> IO ()
inScopes perScope count work =
  forM_ [0, perScope .. count - 1] $ \first -> T.scope (replicateM_ (min perScope (count - first)) work)

main :: IO ()
main = do
  (numbers, precision) <- splitAt 3 <$> getArgs
  [n, perScope, threads] <- pure (map read numbers)
  T.setNumThreads threads
  [x, y] <- replicateM 2 (T.randn [n, n])
  [leaf, hooked] <- replicateM 2 (T.randn [n, n] >>= T.setRequiresGrad)
  _ <- T.registerHook hooked (fmap Just . T.neg)
  host <- T.toByteString x
  layers <- sequence [NN.linear n n, NN.relu, NN.linear n n] >>= NN.sequential
  own <- Module.parameters layers >>= mapM P.freeze
  adam <- Module.parameters layers >>= Optim.adam
  let batches = Datasets.dataLoaderOptions {Datasets.dataLoaderBatchSize = 32, Datasets.dataLoaderShuffle = True}
  loader <- Datasets.tensorDataset [x, y] >>= Datasets.dataLoaderWith batches
  script <- T.loadScriptModule "script.pt"
  model <- T.loadExportedModel "model.pt2"
  let options = T.exportedModelOptimizeOptions {T.exportedModelOptimizePrecision = listToMaybe precision}
  frozen <- T.exportedModelOptimizeWith options model
  T.TensorValue sample <- T.loadCheckpoint "sample.pt"
  [result] <- T.exportedModelRun frozen [sample]
  T.saveCheckpoint "result.pt" (T.TensorValue result)
  requests <- map words . lines <$> getContents
  forM_ requests $ \request -> do
    [name, count] <- pure request
    start <- getMonotonicTimeNSec
    case name of
      -- WORKS
      _ -> fail ("no such work: " ++ name)
    getMonotonicTimeNSec >>= print . subtract start
    hFlush stdout
