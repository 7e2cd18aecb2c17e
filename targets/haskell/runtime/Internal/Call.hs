{-# LANGUAGE BangPatterns #-}

-- | The one way into the shim, which every generated function takes.
module Torch.Internal.Call (call) where

import Control.Exception (mask_, throwIO)
import Control.Monad (when)
import Foreign
import Torch.Internal.Abi
import Torch.Internal.Arg (Arg)
import qualified Torch.Internal.Arg as Arg
import Torch.Internal.Context
import Torch.Internal.Error (takeError)
import Torch.Internal.Objects (collect, touch)
import Torch.Internal.Result (Result)
import qualified Torch.Internal.Result as Result

-- | Calls the function with an id. The frame, the results and the arguments share one allocation.
call :: Word -> [Arg] -> Result a -> IO a
call !function arguments !result = do
  ensureLoaded
  allocaBytesAligned (frameSize + Result.slotCount result * slotSize + Arg.measure arguments) 8 $ \frame -> do
    let !results = frame `plusPtr` frameSize
        !slots = slotAt results (Result.slotCount result)
    _ <- Arg.writeAll slots arguments
    Context owner modes <- currentContext
    pokeWord frame 0 function
    pokeWord frame 1 owner
    pokeWord frame 2 modes
    pokeWord frame 3 slots
    pokeWord frame 4 results
    -- From here, an asynchronous exception would leak the results or the error.
    mask_ $ do
      failure <- callAndRetry frame
      touch arguments
      flags <- peekWord frame 5
      let tidy = when (flags `has` flagCollect) collect
      if failure == nullPtr
        then (Result.readAll result $! flags `has` flagScoped) results <* tidy
        else takeError failure <* tidy >>= throwIO
{-# NOINLINE call #-}

callAndRetry :: Ptr Frame -> IO (Ptr Failure)
callAndRetry frame = do
  failure <- attempt
  flags <- peekWord frame 5
  if flags `has` flagRetry then atbErrorFree failure >> collect >> attempt else pure failure
  where
    attempt = pokeWord frame 5 (0 :: Word64) >> atbCall frame

has :: Word64 -> Word64 -> Bool
has flags flag = flags .&. flag /= 0
