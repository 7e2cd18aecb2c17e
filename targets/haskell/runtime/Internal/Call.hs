{-# LANGUAGE BangPatterns #-}

-- | The one way into the shim, which every generated function takes.
module Torch.Internal.Call (call) where

import Control.Exception (mask_, throwIO)
import Control.Monad (when)
import Foreign
import GHC.ForeignPtr (mallocPlainForeignPtrBytes, unsafeForeignPtrToPtr)
import Torch.Internal.Abi
import Torch.Internal.Arg (Arg)
import qualified Torch.Internal.Arg as Arg
import Torch.Internal.Collector (collectOrWait)
import Torch.Internal.Context
import Torch.Internal.Error (takeError)
import qualified Torch.Internal.Ids as Ids
import Torch.Internal.Objects (touch)
import Torch.Internal.Places (inPlace)
import Torch.Internal.Result (Result)
import qualified Torch.Internal.Result as Result

-- | Calls the function with an id. The frame, the results and the arguments share one allocation.
call :: Word -> [Arg] -> Result a -> IO a
call !function arguments !result = do
  ensureLoaded
  let !(Arg.Size count spare) = Arg.measure arguments
  memory <- mallocPlainForeignPtrBytes (frameSize + (count + Result.slotCount result) * slotSize + spare)
  let !frame = unsafeForeignPtrToPtr memory
      !results = frame `plusPtr` frameSize
      !slots = slotAt results (Result.slotCount result)
  _ <- Arg.writeAll id slots (slotAt slots count) arguments
  Context owner modes <- currentContext
  pokeWord frame 0 function
  pokeWord frame 1 owner
  pokeWord frame 2 modes
  pokeWord frame 3 slots
  pokeWord frame 4 results
  -- An asynchronous exception would leak the results or the error. It can still end a wait for a
  -- place or for a collection, when neither is loose.
  mask_ $ do
    failure <- callAndRetry frame
    touch arguments
    flags <- peekWord frame 5
    let finish = touchForeignPtr memory >> when (flags `has` (flagCollect .|. flagWait)) collectOrWait
    if failure == nullPtr
      then (Result.readAll result $! flags `has` flagScoped) results <* finish
      else takeError failure <* finish >>= throwIO
{-# NOINLINE call #-}

callAndRetry :: Ptr Frame -> IO (Ptr Failure)
callAndRetry frame = do
  failure <- attempt frame
  flags <- peekWord frame 5
  if flags `has` flagRetry then atbErrorFree failure >> collectOrWait >> attempt frame else pure failure

attempt :: Ptr Frame -> IO (Ptr Failure)
attempt frame = do
  failure <- callWith (flagAllTags .|. flagMayDecline)
  flags <- peekWord frame 5
  if flags `has` flagDeclined then inPlace heavyCallLimit (callWith flagAllTags) else pure failure
  where
    callWith flags = pokeWord frame 5 flags >> atbCall frame
{-# INLINE attempt #-}

heavyCallLimit :: IO Int
heavyCallLimit = call Ids.heavyCallLimit [] Result.int
{-# NOINLINE heavyCallLimit #-}

has :: Word64 -> Word64 -> Bool
has flags flag = flags .&. flag /= 0
