{-# LANGUAGE MagicHash #-}
{-# LANGUAGE UnliftedFFITypes #-}

-- | The scope and modes of each Haskell thread. They travel with every call, because a Haskell
-- thread has no OS thread of its own to keep them on.
module Torch.Internal.Context
  ( Context (..),
    currentContext,
    inCallback,
    withoutModes,
    ensureLoaded,
    scope,
    keep,
    replace,
    replaceAll,
    unscope,
    noGrad,
    enableGrad,
    inferenceMode,
    autocast,
    noAutocast,
  )
where

import Control.Exception (evaluate, mask, mask_, onException, throwIO)
import Control.Monad (unless, void, when, (<$!>))
import Data.Foldable (for_, toList)
import Data.IORef (IORef, newIORef, readIORef)
import Data.IntMap.Strict (IntMap)
import qualified Data.IntMap.Strict as IntMap
import Data.Maybe (fromMaybe)
import qualified Data.Set as Set
import Foreign (Word64, maybePeek, newForeignPtr, newStablePtr, nullPtr, peek, with)
import Foreign.C (CBool, CLong (..), withCAString)
import GHC.Conc (ThreadId (..), myThreadId)
import GHC.Exts (ThreadId#)
import GHC.IORef (atomicModifyIORef'_)
import System.IO.Unsafe (unsafePerformIO)
import Torch.Internal.Abi
import Torch.Internal.Backstop (attachBackstop)
import Torch.Internal.Collector (offerCollector)
import Torch.Internal.Enums (DeviceType, Enumeration (..), ScalarType)
import Torch.Internal.Error
import Torch.Internal.Objects
import Torch.Internal.Release (release)

data Context = Context
  { contextScope :: !Scope,
    contextModes :: !Modes,
    -- | The flags that each call starts with.
    contextFlags :: !Word64
  }

-- | The threads that are inside a block. The keys are numbers because holding a 'ThreadId' would
-- stop the runtime from noticing that its thread is deadlocked.
contexts :: IORef (IntMap Context)
contexts = unsafePerformIO (newIORef IntMap.empty)
{-# NOINLINE contexts #-}

foreign import ccall unsafe "rts_getThreadId" threadNumber :: ThreadId# -> CLong

myThreadNumber :: IO Int
myThreadNumber = do
  ThreadId thread <- myThreadId
  pure $! fromIntegral (threadNumber thread)

currentContext :: IO Context
currentContext = do
  known <- readIORef contexts
  if IntMap.null known
    then pure outside
    else do
      thread <- myThreadNumber
      pure $! IntMap.findWithDefault outside thread known
{-# INLINE currentContext #-}

outside :: Context
outside = Context 0 0 flagMayDecline

-- | Runs an action in a context made from the current one, and undoes that on any exit.
within :: (Context -> IO Context) -> (Context -> IO ()) -> IO a -> IO a
within enter leave action = mask $ \restore -> do
  thread <- myThreadNumber
  outer <- IntMap.lookup thread <$> readIORef contexts
  inner <- enter (fromMaybe outside outer)
  let set context = void (atomicModifyIORef'_ contexts (IntMap.alter (const context) thread))
      finish = set outer >> leave inner
  set (Just inner)
  result <- restore action `onException` finish
  result <$ finish

-- | Runs a callback in the scope and modes that the shim gives it. Its calls never queue, because the
-- call that waits for it may hold the last permit.
inCallback :: Scope -> Modes -> IO a -> IO a
inCallback owner modes = within (\_ -> pure (Context owner modes 0)) (\_ -> pure ())

-- | Runs an action in no scope and no mode, whichever the thread is in.
withoutModes :: IO a -> IO a
withoutModes action = do
  Context owner modes flags <- currentContext
  if owner == 0 && modes == 0 then action else within (\_ -> pure (Context 0 0 flags)) (\_ -> pure ()) action

loadFailure :: Maybe TorchError
loadFailure = unsafePerformIO . mask_ $ do
  -- What never dies is finalized when the Haskell runtime shuts down, just before the process exits.
  _ <- newForeignPtr exitFinalizer nullPtr >>= newStablePtr
  failure <- withCAString release (atbInit abiVersion) >>= maybePeek takeError
  failure <$ when (null failure) offerCollector
{-# NOINLINE loadFailure #-}

-- | Loads libtorch the first time, and throws every time if that failed.
ensureLoaded :: IO ()
ensureLoaded = evaluate loadFailure >>= mapM_ throwIO
{-# INLINE ensureLoaded #-}

-- | Runs an action, and then releases every object that this thread made in it, apart from those
-- given to 'keep' or 'unscope'.
scope :: IO a -> IO a
scope action = ensureLoaded >> within open (void . atbScopeClose . contextScope) action
  where
    open outer = (\owner -> outer {contextScope = owner}) <$> atbScopeOpen (contextScope outer)

-- | Lets an object outlive the innermost 'scope'. It then lasts until the program drops it, or the
-- scope around that one ends.
keep :: Object a => a -> IO a
keep object = do
  context <- currentContext
  handOver (atbScopeKeep (contextScope context)) object

-- | For state that a loop carries from one 'scope' to the next: @replace old new@ frees @old@, and
-- gives @new@ to 'keep'. They may be the same object.
replace :: Object a => a -> a -> IO a
replace old new = new <$ replaceAll [old] [new]

-- | 'replace' for a list, a map or another collection. What is in both stays.
replaceAll :: (Foldable f, Object a) => f a -> f a -> IO (f a)
replaceAll old new = do
  for_ new keep
  for_ old $ \object -> unless (handle object `Set.member` staying) (free object)
  pure new
  where
    handle = handleOf . toReference
    staying = Set.fromList (map handle (toList new))

-- | Takes an object out of every scope, leaving it to 'free' or the garbage collector.
unscope :: Object a => a -> IO a
unscope = handOver atbUnscope

handOver :: Object a => (Handle -> IO CBool) -> a -> IO a
handOver change object = do
  reference <- evaluate (toReference object)
  mask_ $ do
    _ <- change (handleOf reference)
    isFirst <- markHandedOver reference
    when isFirst (attachBackstop reference)
  pure object

withModes :: (Modes -> IO Modes) -> IO a -> IO a
withModes change = within (changingModes change) (\_ -> pure ())

changingModes :: (Modes -> IO Modes) -> Context -> IO Context
changingModes change outer = (\modes -> outer {contextModes = modes}) <$!> change (contextModes outer)

-- | Runs an action in which autograd records nothing that this thread does.
noGrad :: IO a -> IO a
noGrad = withModes $ \modes -> pure (atbModesWithGrad modes 0)

-- | Runs an action with autograd on again, inside 'noGrad'.
enableGrad :: IO a -> IO a
enableGrad = withModes $ \modes -> pure (atbModesWithGrad modes 1)

-- | Like 'noGrad' and faster, but autograd can never use the tensors that are made in it.
inferenceMode :: IO a -> IO a
inferenceMode = withModes $ \modes -> pure (atbModesWithInference modes 1)

-- | Runs an action in which operators on a type of device compute in a narrower type, where that is safe.
autocast :: DeviceType -> ScalarType -> IO a -> IO a
autocast device dtype = setAutocast device (enumValue dtype)

-- | Runs an action with autocast off again for a type of device.
noAutocast :: DeviceType -> IO a -> IO a
noAutocast device = setAutocast device (-1)

setAutocast :: DeviceType -> Int -> IO a -> IO a
setAutocast device dtype action =
  ensureLoaded >> within (changingModes change) (atbModesRelease . contextModes) action
  where
    change modes = with modes $ \pointer -> do
      failure <- atbModesSetAutocast pointer (fromIntegral (enumValue device)) (fromIntegral dtype)
      maybePeek takeError failure >>= mapM_ throwIO
      changed <- peek pointer
      changed <$ atbModesHold changed
