{-# LANGUAGE BangPatterns #-}
{-# LANGUAGE MagicHash #-}
{-# LANGUAGE UnboxedTuples #-}

-- | The newest small tensors that have no scope wait here for their backstops. One that is freed
-- meanwhile never gets a weak pointer, which a collection must visit while every thread is stopped.
module Torch.Internal.PendingBackstops (attachBackstopSoon, attachWaitingBackstops) where

import Control.Monad (forM_, replicateM, unless, when)
import Data.Bits ((.&.))
import GHC.Arr (Array, listArray, unsafeAt)
import GHC.Conc (myThreadId, threadCapability)
import GHC.Exts
import GHC.IO (IO (..), unsafePerformIO)
import Torch.Internal.Backstop (attachBackstop, isNonmoving)
import Torch.Internal.Objects
import Torch.Internal.Pacing (countAbandoned, processorCount)

data Row = Row (SmallMutableArray# RealWorld Reference)

-- | A power of two.
rowLength :: Int
rowLength = 16

-- | Each processor has a row of entries, so that two do not write to one cache line.
rows :: Array Int Row
rows = unsafePerformIO (listArray (0, processorCount - 1) <$> replicateM processorCount newRow)
  where
    -- The entries beyond the count keep the next row off the last one's cache line.
    newRow = case (rowLength + 8, vacant) of
      (I# size, !empty) -> IO $ \s -> case newSmallArray# size empty s of
        (# s', entries #) -> (# s', Row entries #)
{-# NOINLINE rows #-}

-- | What an empty place holds.
vacant :: Reference
vacant = unsafePerformIO (newReference 0 >>= \reference -> reference <$ markFreed reference)
{-# NOINLINE vacant #-}

-- | As 'attachBackstop', but by the time that another takes its place. Exceptions must be masked.
attachBackstopSoon :: Reference -> IO ()
attachBackstopSoon reference
  -- That collector's backstop cannot be attached twice.
  | isNonmoving = attachBackstop reference
  | otherwise = do
      processor <- (.&. (processorCount - 1)) . fst <$> (myThreadId >>= threadCapability)
      let place = fromIntegral (handleOf reference) .&. (rowLength - 1)
      abandoned <- replaceEntry (rows `unsafeAt` processor) place reference
      when abandoned (countAbandoned processor)
{-# INLINE attachBackstopSoon #-}

-- | Empties the entries, so that the next collection can release what they held.
attachWaitingBackstops :: IO ()
attachWaitingBackstops = forM_ rows $ \row -> forM_ [0 .. rowLength - 1] $ \place -> replaceEntry row place vacant

-- | Tells whether the last holder was still unfreed. That one gets its backstop before it loses the place,
-- so a collection never finds it with neither. If two threads race, it gets two, which is harmless.
replaceEntry :: Row -> Int -> Reference -> IO Bool
replaceEntry (Row entries) (I# place) !incoming = do
  holder <- IO (readSmallArray# entries place)
  freed <- isFreed holder
  unless freed (attachBackstop holder)
  stored <- IO $ \s -> case casSmallArray# entries place holder incoming s of
    (# s', failed, _ #) -> (# s', isTrue# (failed ==# 0#) #)
  unless stored (attachBackstop incoming)
  pure (not freed)
{-# INLINE replaceEntry #-}
