{-# LANGUAGE BangPatterns #-}
{-# LANGUAGE MagicHash #-}
{-# LANGUAGE UnboxedTuples #-}

-- | A cheaper 'atomicModifyIORef'', for the path of a call.
module Torch.Internal.Atomic (update) where

import GHC.Exts
import GHC.IO (IO (..), unIO)
import GHC.IORef (IORef (..), atomicModifyIORef')
import GHC.STRef (STRef (..))

-- | Changes a variable atomically, and gives its old value. The library's function leaves a thunk there,
-- on which other threads block, so it is only for when one swap fails.
update :: IORef a -> (a -> a) -> IO a
update variable@(IORef (STRef cell)) change = IO $ \s -> case readMutVar# cell s of
  (# s', old #) ->
    let !new = change old
     in case casMutVar# cell old new s' of
          (# s'', 0#, _ #) -> (# s'', old #)
          (# s'', _, _ #) -> unIO (atomicModifyIORef' variable (\value -> (change value, value))) s''
-- In line, GHC could unbox the old value and compare a copy.
{-# NOINLINE update #-}
