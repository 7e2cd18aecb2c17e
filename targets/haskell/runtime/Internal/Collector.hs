-- | Runs the garbage collector for the shim, one collection at a time.
module Torch.Internal.Collector (collect, collectOrWait) where

import Control.Concurrent (MVar, newMVar, withMVar)
import Control.Monad (when)
import Data.IORef
import System.IO.Unsafe (unsafePerformIO)
import Torch.Internal.Abi (atbCollected)
import Torch.Internal.Backstop (releaseDead)

-- | Its holder waits for none of the program's code, so a finalizer may wait for it too.
lock :: MVar ()
lock = unsafePerformIO (newMVar ())
{-# NOINLINE lock #-}

finished :: IORef Word
finished = unsafePerformIO (newIORef 0)
{-# NOINLINE finished #-}

-- | Releases every object that is dead and has no scope.
collect :: IO ()
collect = withMVar lock (const collectNow)

-- | Like 'collect', but another thread's collection will do if that ends first.
collectOrWait :: IO ()
collectOrWait = do
  before <- readIORef finished
  withMVar lock $ \() -> do
    now <- readIORef finished
    when (now == before) collectNow

collectNow :: IO ()
collectNow = do
  releaseDead
  atbCollected
  atomicModifyIORef' finished (\count -> (count + 1, ()))
