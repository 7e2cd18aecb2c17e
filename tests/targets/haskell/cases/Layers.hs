-- | What the plans cannot show of layers and optimisers: printing, lifetimes and callbacks.
module Layers (cases) where

import Check
import Control.Exception (ErrorCall (..), throwIO, try)
import Control.Monad (replicateM, replicateM_, void)
import qualified Torch as T
import qualified Torch.LRScheduler as LRScheduler
import qualified Torch.LRScheduler.Scheduler as Scheduler
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer

cases :: [Case]
cases =
  [ ("a module prints as in Python", printing),
    ("a state keeps its order", order),
    ("a model outlives the scope of a step", training),
    ("a schedule written in Haskell", schedule),
    ("a closure for an optimiser", closure)
  ]

printing :: IO ()
printing = do
  layer <- NN.linearWith NN.linearOptions {NN.linearBias = False} 3 4
  pure (show layer) `is` "Linear(in_features=3, out_features=4, bias=False)"
  T.free layer
  fails T.KindHandle (Module.toText layer)

order :: IO ()
order = do
  model <- NN.newModule
  mapM_ (\name -> NN.linear 1 1 >>= Module.add model name) ["z", "a"]
  state <- Module.stateDict model
  pure (map fst state) `is` ["z.weight", "z.bias", "a.weight", "a.bias"]
  map fst <$> Module.namedChildren model `is` ["z", "a"]
  Module.loadStateDictWith Module.loadStateDictOptions {Module.loadStateDictStrict = False} model (drop 1 state)
    `is` (["z.weight"], [])

-- | A layer that should learn to double its input, and its loss.
doubling :: IO ([T.Tensor], IO T.Tensor)
doubling = do
  layer <- T.manualSeed 0 >> NN.linear 1 1
  [x, y] <- mapM (T.fromList [2, 1]) [[1, -1 :: Float], [2, -2]]
  parameters <- Module.parameters layer
  pure (parameters, Module.forward layer x >>= (`T.mseLoss` y))

training :: IO ()
training = leavesNoHandles . T.scope $ do
  (parameters, loss) <- doubling
  sgd <- Optim.sgdWith Optim.sgdOptions {Optim.sgdLr = 0.1, Optim.sgdMomentum = 0.5} parameters
  leavesNoHandles . replicateM_ 60 . T.scope $ do
    Optimizer.zeroGrad sgd >> loss >>= T.backward >> Optimizer.step sgd
  mapM number parameters >>= \actual -> near 1e-4 actual [2, 0]

schedule :: IO ()
schedule = do
  sgd <- variable [1] >>= \x -> Optim.sgdWith Optim.sgdOptions {Optim.sgdLr = 1} [x]
  scheduler <- LRScheduler.lambdaLr sgd $ \epoch -> if epoch < 3 then pure (0.5 ^ epoch) else throwIO (ErrorCall "late")
  let next = T.collect >> Optimizer.step sgd >> Scheduler.step scheduler >> Optimizer.lr sgd
  replicateM 2 next `is` [0.5, 0.25]
  try next `is` Left (ErrorCall "late")

closure :: IO ()
closure = do
  (parameters, loss) <- doubling
  lbfgs <- Optim.lbfgs parameters
  void . Optimizer.stepWithClosure lbfgs $ do
    current <- Optimizer.zeroGrad lbfgs >> loss
    current <$ T.backward current
  mapM number parameters >>= \actual -> near 1e-4 actual [2, 0]
