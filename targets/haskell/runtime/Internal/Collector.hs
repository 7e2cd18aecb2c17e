-- | Runs the garbage collector for the shim, one collection at a time.
module Torch.Internal.Collector (collect, collectOrWait) where

import Control.Concurrent (MVar, newMVar, threadDelay, withMVar)
import Control.Monad (replicateM_, when)
import Data.IORef
import Data.Maybe (isJust)
import System.IO.Unsafe (unsafePerformIO)
import System.Mem (performMajorGC, performMinorGC)
import System.Mem.Weak (Weak, deRefWeak)
import Torch.Internal.Abi (atbCollected)
import Torch.Internal.Objects (touch)

-- | Its holder waits for no Haskell code, so a finalizer may wait for it too.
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
  newOldGarbage >>= collectUntilDead
  -- The finalizers of one collection have all run by the time that the next one starts.
  performMinorGC
  atbCollected
  atomicModifyIORef' finished (\count -> (count + 1, ()))

-- | The non-moving collector works in the background, and ignores a request while it is busy. The
-- death of something in its generation shows that a whole cycle has run since.
collectUntilDead :: Weak a -> IO ()
collectUntilDead garbage = do
  performMajorGC
  alive <- isJust <$> deRefWeak garbage
  when alive (threadDelay 1000 >> collectUntilDead garbage)

newOldGarbage :: IO (Weak (IORef ()))
newOldGarbage = do
  cell <- newIORef ()
  weak <- mkWeakIORef cell (pure ())
  replicateM_ 2 performMinorGC
  weak <$ touch cell
{-# NOINLINE newOldGarbage #-}
