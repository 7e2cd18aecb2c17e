-- | What only a CUDA device can show. Each is skipped without one.
module Cuda (cases) where

import Callbacks (cube)
import Check
import Control.Concurrent (runInBoundThread)
import Control.Exception (ErrorCall (..), finally, throwIO, try)
import Control.Monad (replicateM_)
import Data.IORef (newIORef, readIORef, writeIORef)
import Foreign.Ptr (Ptr)
import qualified Torch as T

cases :: [Case]
cases =
  map
    (fmap withCuda)
    [ ("a custom gradient on libtorch's own thread", customGradient),
      ("garbage on the device makes room", garbage)
    ]
  where
    withCuda action = T.deviceAvailable T.DeviceCuda >>= \found -> if found then action else skip "it needs CUDA"

gpu :: T.Device
gpu = T.cuda 0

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
