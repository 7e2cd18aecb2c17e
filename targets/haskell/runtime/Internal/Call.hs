{-# LANGUAGE BangPatterns #-}

-- | The one way into the shim, which every generated function takes.
module Torch.Internal.Call (call, callLending, Loan) where

import Control.Exception (SomeException, mask_, throwIO, toException)
import Control.Monad (forM, when)
import Foreign
import GHC.ForeignPtr (mallocPlainForeignPtrBytes, unsafeForeignPtrToPtr)
import Torch.Internal.Abi
import Torch.Internal.Arg (Arg)
import qualified Torch.Internal.Arg as Arg
import Torch.Internal.Collector (collectOrWait)
import Torch.Internal.Context
import Torch.Internal.Error (takeError)
import qualified Torch.Internal.Ids as Ids
import Torch.Internal.Loans
import Torch.Internal.Objects (touch)
import Torch.Internal.Permits
import Torch.Internal.Result (Result)
import qualified Torch.Internal.Result as Result

-- | Hands a frame to the shim, once.
type Entry = Ptr Frame -> IO (Ptr Failure)

-- | Calls the function with an id.
call :: Word -> [Arg] -> Result a -> IO a
call function arguments result = callThrough quickOrSafe function arguments result
{-# NOINLINE call #-}

-- | An unsafe call costs a fraction of a safe one, but holds up every collection. So the shim runs it
-- only if it is sure to be brief and to run no callback, and otherwise declines.
quickOrSafe :: Word64 -> Entry
quickOrSafe wishes frame = do
  pokeWord frame 5 flagOnlyQuick
  failure <- atbCallQuick frame
  flags <- peekWord frame 5
  if flags `has` flagDeclined then callAndRetry atbCall wishes frame else retryIfAsked atbCall wishes frame failure
{-# INLINE quickOrSafe #-}

-- | 'call' for a function that takes a callback, or anything else that the shim may keep.
callLending :: Word -> [Arg] -> Result a -> IO a
callLending function arguments result = do
  mapM_ (checkLendable . snd) loans
  callThrough (callAndRetry lendAndCall) function arguments result
  where
    loans = Arg.loans arguments
    lendAndCall frame = do
      slots <- peekWord frame 3
      tokens <- forM loans $ \(place, loan) -> lend (slotAt slots place) loan
      failure <- atbCall frame
      flags <- peekWord frame 5
      failure <$ when (flags `has` flagDeclined) (forget tokens)
{-# NOINLINE callLending #-}

-- | The frame, the results and the arguments share one allocation.
callThrough :: (Word64 -> Entry) -> Word -> [Arg] -> Result a -> IO a
callThrough enter !function arguments !result = do
  ensureLoaded
  let !(Arg.Size count spare) = Arg.measure arguments
  memory <- mallocPlainForeignPtrBytes (frameSize + (count + Result.slotCount result) * slotSize + spare)
  let !frame = unsafeForeignPtrToPtr memory
      !results = frame `plusPtr` frameSize
      !slots = slotAt results (Result.slotCount result)
  _ <- Arg.writeAll id slots (slotAt slots count) arguments
  Context owner modes wishes <- currentContext
  pokeWord frame 0 function
  pokeWord frame 1 owner
  pokeWord frame 2 modes
  pokeWord frame 3 slots
  pokeWord frame 4 results
  -- An asynchronous exception would leak the results or the error. It can still end a wait for a
  -- permit or for a collection, when neither is loose.
  mask_ $ do
    failure <- enter wishes frame
    touch arguments
    flags <- peekWord frame 5
    let finish = touchForeignPtr memory >> when (flags `has` (flagCollect .|. flagWait .|. flagReturned)) (obey flags)
    if failure == nullPtr
      then (Result.readAll result $! Result.ownerOf flags) results <* finish
      else takeException failure <* finish >>= throwIO
{-# INLINE callThrough #-}

callAndRetry :: Entry -> Word64 -> Entry
callAndRetry enter wishes frame = attempt enter wishes frame >>= retryIfAsked enter wishes frame

retryIfAsked :: Entry -> Word64 -> Ptr Frame -> Ptr Failure -> IO (Ptr Failure)
retryIfAsked enter wishes frame failure = do
  flags <- peekWord frame 5
  if flags `has` flagRetry then atbErrorFree failure >> collectOrWait >> attempt enter wishes frame else pure failure
{-# INLINE retryIfAsked #-}

attempt :: Entry -> Word64 -> Entry
attempt enter wishes frame = do
  failure <- callWith wishes
  flags <- peekWord frame 5
  if flags `has` flagDeclined then admit flags (callWith 0) else pure failure
  where
    -- A call that waits for a peer takes no permit, since the call that ends its wait may need one.
    admit flags =
      (if flags `has` flagCallsBack then withPermit callbackPermits (askLimit Ids.callbackCallLimit) else id)
        . (if flags `has` flagWaits then id else withPermit heavyPermits (askLimit Ids.heavyCallLimit))
    callWith flags = pokeWord frame 5 (flags :: Word64) >> enter frame

obey :: Word64 -> IO ()
obey flags = do
  when (flags `has` flagReturned) dropReturned
  when (flags `has` (flagCollect .|. flagWait)) collectOrWait
{-# NOINLINE obey #-}

-- | What a callback threw, if that is why the call failed, and otherwise the shim's error.
takeException :: Ptr Failure -> IO SomeException
takeException failure = causeOf failure >>= maybe (toException <$> takeError failure) instead
  where
    instead thrown = thrown <$ (atbErrorFree failure >> dropReturned)
{-# NOINLINE takeException #-}

askLimit :: Word -> IO Int
askLimit function = call function [] Result.int
{-# NOINLINE askLimit #-}

has :: Word64 -> Word64 -> Bool
has flags flag = flags .&. flag /= 0
