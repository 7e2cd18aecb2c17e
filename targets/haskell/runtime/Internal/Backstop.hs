{-# LANGUAGE CApiFFI #-}
{-# LANGUAGE MagicHash #-}
{-# LANGUAGE UnboxedTuples #-}
-- An import can name a macro, but not a field.
{-# OPTIONS_GHC -optc-DUSES_NONMOVING=RtsFlags.GcFlags.useNonmoving #-}

-- | The garbage collector as the backstop for handles that nothing releases.
module Torch.Internal.Backstop (attachBackstop, isNonmoving, releaseDead) where

import Control.Concurrent
import Control.Exception (BlockedIndefinitelyOnMVar (..), catch, mask_)
import Control.Monad (replicateM_, void, when)
import Foreign (toBool)
import Foreign.C (CBool (..))
import GHC.Exts
import GHC.IO (IO (..))
import System.Mem (performMajorGC, performMinorGC)
import Torch.Internal.Abi
import Torch.Internal.Objects

foreign import capi unsafe "Rts.h value USES_NONMOVING" nonmovingFlag :: CBool

-- | Whether the program runs with @+RTS -xn@. Then GHC 9.0 never finalizes what has survived one
-- collection. It does still find the threads that wait for something dead, so those take the place
-- of finalizers.
isNonmoving :: Bool
isNonmoving = toBool nonmovingFlag
{-# NOINLINE isNonmoving #-}

-- | Has the collector free a handle once its reference is dead.
attachBackstop :: Reference -> IO ()
attachBackstop reference@(Reference handle _)
  | isNonmoving = attachWatcher reference (atbFreeLater handle)
  | otherwise = attachFinalizer reference

-- | The finalizer is the C function itself, so it needs no Haskell thread, and a collection can wait
-- for it. Every thread is stopped while it runs, so it leaves slow work for later.
attachFinalizer :: Reference -> IO ()
attachFinalizer (Reference handle cell) = case (fromIntegral handle, handleFinalizer) of
  (I# bits, FunPtr finalizer) -> IO $ \s -> case mkWeakNoFinalizer# cell () s of
    (# s', weak #) -> case addCFinalizerToWeak# finalizer (int2Addr# bits) 0# nullAddr# weak s' of
      (# s'', _ #) -> (# s'', () #)

attachWatcher :: Reference -> IO () -> IO ()
attachWatcher (Reference _ cell) action = do
  never <- newEmptyMVar
  IO $ \s -> (# writeMutVar# cell (Watched never) s, () #)
  void . mask_ . forkOn 0 $ takeMVar never `catch` \BlockedIndefinitelyOnMVar -> action

-- | Collects, and returns once the dead references' handles have gone to the shim.
releaseDead :: IO ()
releaseDead
  | isNonmoving = runWholeCycle >> waitForWatchers
  -- The finalizers of one collection have all run by the time that the next one starts.
  | otherwise = performMajorGC >> performMinorGC

-- | The watchers share one processor, which runs its threads in turn.
waitForWatchers :: IO ()
waitForWatchers = do
  done <- newEmptyMVar
  forkOn 0 (putMVar done ()) >> takeMVar done

-- | The non-moving collector works in the background, and ignores a request while it is busy. The
-- death of something in its generation shows that a whole cycle has run since.
runWholeCycle :: IO ()
runWholeCycle = do
  died <- newEmptyMVar
  marker <- newReference 0
  attachWatcher marker (putMVar died ())
  waitForWatchers >> replicateM_ 2 performMinorGC >> touch marker
  let untilDead = do
        performMajorGC >> threadDelay 1000
        alive <- isEmptyMVar died
        when alive untilDead
  untilDead
