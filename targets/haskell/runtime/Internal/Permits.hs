-- | The queues for heavy calls. A foreign call holds an OS thread, and a thread that waits here does not.
--
-- A callback gives its call's heavy permit back while it runs, since it may wait for a thread that needs
-- one. It still holds an OS thread, so the calls that run callbacks have a limit of their own.
module Torch.Internal.Permits (Semaphore, heavyPermits, callbackPermits, withPermit, lendDuring) where

import Control.Concurrent.MVar
import Control.Exception (bracket_)
import Control.Monad (unless, void)
import Data.IORef (IORef, atomicModifyIORef', newIORef, readIORef)
import System.IO.Unsafe (unsafePerformIO)
import System.Timeout (timeout)

-- | These are not STM, because 'show' can make a call from inside a transaction.
data Semaphore = Semaphore
  { -- | Held by the first in the queue, which alone waits for 'released'.
    turn :: MVar (),
    released :: MVar (),
    taken :: IORef Int
  }

newSemaphore :: IO Semaphore
newSemaphore = Semaphore <$> newMVar () <*> newEmptyMVar <*> newIORef 0

heavyPermits, callbackPermits :: Semaphore
heavyPermits = unsafePerformIO newSemaphore
{-# NOINLINE heavyPermits #-}
callbackPermits = unsafePerformIO newSemaphore
{-# NOINLINE callbackPermits #-}

-- | A limit may rise with no permit being given back, so a queue looks every so many microseconds.
betweenLooks :: Int
betweenLooks = 5000

-- | Runs an action once fewer than a limit are running, in the order of arrival.
withPermit :: Semaphore -> IO Int -> IO a -> IO a
withPermit semaphore readLimit = bracket_ (withMVarMasked (turn semaphore) (const acquire)) (release semaphore)
  where
    acquire = do
      -- Asking for the limit takes a call, and none is below one.
      running <- readIORef (taken semaphore)
      limit <- if running <= 0 then pure 1 else readLimit
      acquired <- atomicModifyIORef' (taken semaphore) $ \count ->
        if count < limit then (count + 1, True) else (count, False)
      unless acquired (timeout betweenLooks (takeMVar (released semaphore)) >> acquire)

-- | Lets another call have a permit while an action runs, and then takes it back with no wait.
lendDuring :: Semaphore -> IO a -> IO a
lendDuring semaphore = bracket_ (release semaphore) (change semaphore 1)

release :: Semaphore -> IO ()
release semaphore = change semaphore (-1) >> void (tryPutMVar (released semaphore) ())

change :: Semaphore -> Int -> IO ()
change semaphore by = atomicModifyIORef' (taken semaphore) (\count -> (count + by, ()))
