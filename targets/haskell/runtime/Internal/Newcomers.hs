{-# LANGUAGE BangPatterns #-}
{-# LANGUAGE MagicHash #-}
{-# LANGUAGE UnboxedTuples #-}

-- | The newest small tensors that have no scope wait here for their backstops. One that is freed
-- meanwhile never gets a weak pointer, which a collection must visit while every thread is stopped.
module Torch.Internal.Newcomers (attachBackstopSoon, attachWaitingBackstops) where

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
seatCount :: Int
seatCount = 16

-- | Each processor has a row of seats, so that two do not write to one cache line.
rows :: Array Int Row
rows = unsafePerformIO (listArray (0, processorCount - 1) <$> replicateM processorCount newRow)
  where
    -- The seats beyond the count keep the next row off the last one's cache line.
    newRow = case (seatCount + 8, nobody) of
      (I# size, !empty) -> IO $ \s -> case newSmallArray# size empty s of
        (# s', seats #) -> (# s', Row seats #)
{-# NOINLINE rows #-}

-- | What an empty seat holds.
nobody :: Reference
nobody = unsafePerformIO (newReference 0 >>= \reference -> reference <$ markFreed reference)
{-# NOINLINE nobody #-}

-- | As 'attachBackstop', but by the time that another takes its seat. Exceptions must be masked.
attachBackstopSoon :: Reference -> IO ()
attachBackstopSoon reference
  -- That collector's backstop cannot be attached twice.
  | isNonmoving = attachBackstop reference
  | otherwise = do
      processor <- (.&. (processorCount - 1)) . fst <$> (myThreadId >>= threadCapability)
      let seat = fromIntegral (handleOf reference) .&. (seatCount - 1)
      abandoned <- takeSeat (rows `unsafeAt` processor) seat reference
      when abandoned (countAbandoned processor)
{-# INLINE attachBackstopSoon #-}

-- | Empties the seats, so that the next collection can release those who sat there.
attachWaitingBackstops :: IO ()
attachWaitingBackstops = forM_ rows $ \row -> forM_ [0 .. seatCount - 1] $ \seat -> takeSeat row seat nobody

-- | Tells whether the last holder was still unfreed. That one gets its backstop before it loses the seat,
-- so a collection never finds it with neither. If two threads race, it gets two, which is harmless.
takeSeat :: Row -> Int -> Reference -> IO Bool
takeSeat (Row seats) (I# seat) !newcomer = do
  holder <- IO (readSmallArray# seats seat)
  freed <- isFreed holder
  unless freed (attachBackstop holder)
  seated <- IO $ \s -> case casSmallArray# seats seat holder newcomer s of
    (# s', failed, _ #) -> (# s', isTrue# (failed ==# 0#) #)
  unless seated (attachBackstop newcomer)
  pure (not freed)
{-# INLINE takeSeat #-}
