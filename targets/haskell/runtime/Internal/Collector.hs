-- | Runs the garbage collector for the shim, one collection at a time.
module Torch.Internal.Collector (collect, collectOrWait) where

import Control.Concurrent (MVar, newMVar, withMVar)
import Control.Monad (void, when)
import Data.IORef
import System.IO.Unsafe (unsafePerformIO)
import Torch.Internal.Abi (atbCollected)
import Torch.Internal.Backstop (releaseDead)
import Torch.Internal.Loans (dropReturned)
import Torch.Internal.Newcomers (attachWaitingBackstops)

-- | Its holder waits for none of the program's code, so a finalizer may wait for it too.
lock :: MVar ()
lock = unsafePerformIO (newMVar ())
{-# NOINLINE lock #-}

finished :: IORef Word
finished = unsafePerformIO (newIORef 0)
{-# NOINLINE finished #-}

-- | Releases every object that is dead and has no scope.
collect :: IO ()
collect = do
  -- A callback that this lets go of may have been all that held other objects.
  again <- withMVar lock (const collectNow)
  when again collect

-- | Collects once, but another thread's collection will do if that ends first.
collectOrWait :: IO ()
collectOrWait = do
  before <- readIORef finished
  withMVar lock $ \() -> do
    now <- readIORef finished
    when (now == before) (void collectNow)

-- | Tells whether any loan ended.
collectNow :: IO Bool
collectNow = do
  attachWaitingBackstops
  releaseDead
  atbCollected
  atomicModifyIORef' finished (\count -> (count + 1, ()))
  dropReturned
