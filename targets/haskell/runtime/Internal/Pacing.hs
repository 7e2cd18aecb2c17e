-- | Brings young collections forward while small tensors are being left to the collector. A call
-- allocates so little in Haskell that thousands would die between two, and each new tensor would then
-- get memory that has left the cache.
module Torch.Internal.Pacing (countAbandoned, collectYoungIfCheap, processorCount) where

import Control.Monad (forM_, when)
import Data.IORef (IORef, newIORef, readIORef, writeIORef)
import Foreign
import GHC.Clock (getMonotonicTimeNSec)
import System.IO.Unsafe (unsafePerformIO)
import System.Mem (performMinorGC)

-- | Processors beyond this many share their state with others. It is a power of two.
processorCount :: Int
processorCount = 32

-- | How many more tensors each processor may leave, a cache line apart. A lost update does no harm.
allowances :: Ptr Int
allowances = unsafePerformIO (newArray (replicate (8 * processorCount) leastAllowance))
{-# NOINLINE allowances #-}

leastAllowance :: Int
leastAllowance = 512

-- | Notes that a processor has left one more tensor to the collector.
countAbandoned :: Int -> IO ()
countAbandoned processor = do
  left <- peekElemOff allowances (8 * processor)
  if left > 0 then pokeElemOff allowances (8 * processor) (left - 1) else collectYoung

-- | Where a collection is slow, they come at most once for as many tensors as it took microseconds.
collectYoung :: IO ()
collectYoung = do
  allow leastAllowance -- so that other processors do not ask for one too
  start <- getMonotonicTimeNSec
  performMinorGC
  end <- getMonotonicTimeNSec
  allow (max leastAllowance (fromIntegral ((end - start) `div` 1000)))
  where
    allow count = forM_ [0 .. processorCount - 1] $ \processor -> pokeElemOff allowances (8 * processor) count

-- | When 'collectYoungIfCheap' may next collect, by the monotonic clock.
nextChance :: IORef Word64
nextChance = unsafePerformIO (newIORef 0)
{-# NOINLINE nextChance #-}

-- | For the start of a pure training step. The last step's tensors had no scope, and this lets the next reuse
-- their memory, where new pages would cost as much as the arithmetic. It takes at most a fiftieth of the time.
collectYoungIfCheap :: IO ()
collectYoungIfCheap = do
  start <- getMonotonicTimeNSec
  due <- (<= start) <$> readIORef nextChance
  when due $ do
    performMinorGC >> performMinorGC -- the second waits for the first one's finalizers
    end <- getMonotonicTimeNSec
    writeIORef nextChance (end + 50 * (end - start))
