-- | The queue for heavy calls. A foreign call holds an OS thread, and a thread that waits here does not.
module Torch.Internal.Places (inPlace) where

import Control.Concurrent.MVar
import Control.Exception (bracket_)
import Control.Monad (unless)
import Data.IORef (IORef, atomicModifyIORef', newIORef, readIORef)
import System.IO.Unsafe (unsafePerformIO)

-- | These are not STM, because 'show' can make a call from inside a transaction.
data Places = Places
  { -- | Held by the first in the queue, which alone waits for 'vacated'.
    turn :: MVar (),
    vacated :: MVar (),
    taken :: IORef Int
  }

places :: Places
places = unsafePerformIO (Places <$> newMVar () <*> newEmptyMVar <*> newIORef 0)
{-# NOINLINE places #-}

-- | Runs an action once fewer than a limit are running, in the order of arrival.
inPlace :: IO Int -> IO a -> IO a
inPlace readLimit = bracket_ (withMVarMasked (turn places) (const enter)) leave
  where
    enter = do
      -- Asking for the limit takes a call, and none is below one.
      running <- readIORef (taken places)
      limit <- if running == 0 then pure 1 else readLimit
      entered <- atomicModifyIORef' (taken places) $ \count ->
        if count < limit then (count + 1, True) else (count, False)
      unless entered (takeMVar (vacated places) >> enter)
    leave = do
      atomicModifyIORef' (taken places) (\count -> (count - 1, ()))
      tryPutMVar (vacated places) ()
