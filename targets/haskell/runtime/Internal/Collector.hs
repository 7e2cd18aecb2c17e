{-# LANGUAGE CApiFFI #-}
-- "GHC.Stats" gives these figures only under @+RTS -T@, though the runtime always keeps them.
{-# OPTIONS_GHC "-optc-DTRACED_BYTES=({RTSStats s; getRTSStats(&s); s.gc.live_bytes - s.gc.large_objects_bytes;})" #-}

-- | Runs the garbage collector for the shim, one collection at a time.
module Torch.Internal.Collector (offerCollector, collect, collectOrWait) where

import Control.Concurrent (MVar, newMVar, rtsSupportsBoundThreads, withMVar)
import Control.Monad (unless, void, when)
import Data.IORef
import Foreign (FunPtr, Int64)
import System.IO.Unsafe (unsafePerformIO)
import Torch.Internal.Abi (atbCollect, atbSetCollector)
import Torch.Internal.Backstop (releaseDead)
import Torch.Internal.Loans (dropReturned)
import Torch.Internal.PendingBackstops (attachWaitingBackstops)

foreign import capi unsafe "Rts.h value TRACED_BYTES" tracedBytes :: IO Int64

foreign import ccall "wrapper" wrapCollector :: IO Int64 -> IO (FunPtr (IO Int64))

-- | The non-threaded runtime would run other threads inside the call that collects, so the shim does not
-- get its collector. It has no callbacks either, so one round frees all that is dead.
offerCollector :: IO ()
offerCollector = when rtsSupportsBoundThreads (wrapCollector runRound >>= atbSetCollector)

runRound :: IO Int64
runRound = dropReturned >> attachWaitingBackstops >> releaseDead >> dropReturned >> tracedBytes

-- | Its holder waits for none of the program's code, so a finalizer may wait for it too.
lock :: MVar ()
lock = unsafePerformIO (newMVar ())
{-# NOINLINE lock #-}

finished :: IORef Word
finished = unsafePerformIO (newIORef 0)
{-# NOINLINE finished #-}

-- | Releases every object that is dead, unless only a scope can.
collect :: IO ()
collect = withMVar lock (const collectNow)

-- | Collects once, but another thread's collection will do if that ends first.
collectOrWait :: IO ()
collectOrWait = do
  before <- readIORef finished
  withMVar lock $ \() -> do
    now <- readIORef finished
    when (now == before) collectNow

collectNow :: IO ()
collectNow = do
  unless rtsSupportsBoundThreads (void runRound)
  atbCollect
  atomicModifyIORef' finished (\count -> (count + 1, ()))
