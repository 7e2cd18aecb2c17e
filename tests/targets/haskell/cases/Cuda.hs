-- | What only a CUDA device can show. Each is skipped without one.
module Cuda (cases) where

import Callbacks (cube)
import Check
import Control.Concurrent (runInBoundThread)
import Control.Exception (ErrorCall (..), finally, throwIO, try)
import Control.Monad (forM, replicateM, replicateM_)
import Data.IORef (newIORef, readIORef, writeIORef)
import Foreign.Ptr (Ptr)
import qualified Torch as T
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer

cases :: [Case]
cases =
  map
    (fmap withCuda)
    [ ("a training step equals the CPU's", trainingStep),
      ("a custom gradient on libtorch's own thread", customGradient),
      ("garbage on the device makes room", garbage)
    ]
  where
    withCuda action = T.deviceAvailable T.DeviceCuda >>= \found -> if found then action else skip "it needs CUDA"

gpu :: T.Device
gpu = T.cuda 0

trainingStep :: IO ()
trainingStep = do
  [expected, actual] <- forM [T.cpu, gpu] $ \device -> T.scope $ do
    model <- T.manualSeed 0 >> sequence [NN.linear 8 16, NN.relu, NN.linear 16 1] >>= NN.sequential
    Module.toDevice model device
    [x, y] <- forM [[32, 8], [32, 1]] $ \shape -> T.randn shape >>= (`T.toDevice` device)
    adam <- Module.parameters model >>= Optim.adam
    replicateM 5 . T.scope $ do
      loss <- Module.forward model x >>= (`T.mseLoss` y)
      T.deviceOf loss `is` device
      Optimizer.zeroGrad adam >> T.backward loss >> Optimizer.step adam
      number loss
  near 1e-4 actual expected

foreign import ccall unsafe "pthread_self" osThread :: IO (Ptr ())

customGradient :: IO ()
customGradient = runInBoundThread . leavesNoHandles . T.scope $ do
  caller <- osThread
  servedOn <- newIORef caller
  x <- floats [2] >>= (`T.toDevice` gpu) >>= T.setRequiresGrad
  cube (osThread >>= writeIORef servedOn >> T.collect) x >>= T.backward
  T.grad x >>= traverse T.toList `is` Just [12 :: Float]
  (/= caller) <$> readIORef servedOn `is` True
  try (cube (throwIO (ErrorCall "stop")) x >>= T.backward) `is` Left (ErrorCall "stop")

-- The device is filled with tensors that are alive until it refuses one, and garbage from then on.
garbage :: IO ()
garbage = flip finally (T.collect >> T.emptyCache T.DeviceCuda) $ do
  let gigabyte = T.emptyWith T.emptyOptions {T.emptyDevice = Just gpu} [2 ^ (28 :: Int)]
      fill held = try gigabyte >>= either (full held) (fill . (: held))
      full held failure = (pure (T.errorKind failure) `is` T.KindOutOfMemory) >> length <$> mapM T.shape held
  count <- fill []
  holds "the device has no free gigabyte" (count > 0)
  replicateM_ (2 * count) (gigabyte `hasShape` [2 ^ (28 :: Int)])
