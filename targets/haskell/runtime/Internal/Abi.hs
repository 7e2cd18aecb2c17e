{-# LANGUAGE PatternSynonyms #-}

-- | The shim's @abi.h@. An import is @unsafe@ only if it is surely short, because it holds up every
-- garbage collection while it runs.
module Torch.Internal.Abi where

import Foreign
import Foreign.C

type Handle = Word64

type Scope = Word64

type Modes = Word64

-- | An @atb_value@: three words.
data Slot

-- | An @atb_error@: the kind, the function's name, the message and whether it has a backtrace.
data Failure

-- | An @atb_frame@: the function, scope, modes, arguments, results and flags.
data Frame

slotSize, frameSize :: Int
slotSize = 24
frameSize = 48

slotAt :: Ptr Slot -> Int -> Ptr Slot
slotAt slots index = slots `plusPtr` (index * slotSize)

-- | Reads a word of one of the structures above.
peekWord :: Storable a => Ptr b -> Int -> IO a
peekWord pointer index = peekByteOff pointer (8 * index)

pokeWord :: Storable a => Ptr b -> Int -> a -> IO ()
pokeWord pointer index = pokeByteOff pointer (8 * index)

abiVersion :: Int64
abiVersion = 1

pattern TagNone, TagBool, TagInt, TagFloat, TagComplex, TagHandle, TagDevice :: Int64
pattern TagNone = 1
pattern TagBool = 2
pattern TagInt = 3
pattern TagFloat = 4
pattern TagComplex = 5
pattern TagHandle = 6
pattern TagDevice = 7

pattern TagString, TagBytes, TagList, TagTuple, TagDict, TagInts, TagUnsigned, TagObject :: Int64
pattern TagString = 8
pattern TagBytes = 9
pattern TagList = 10
pattern TagTuple = 11
pattern TagDict = 12
pattern TagInts = 14
pattern TagUnsigned = 18
pattern TagObject = 19

pattern ObjectGenerator, ObjectStorage, ObjectStream :: Int64
pattern ObjectGenerator = 1
pattern ObjectStorage = 2
pattern ObjectStream = 3

flagScoped, flagCollect, flagRetry, flagAllTags, flagWait, flagMayDecline, flagDeclined :: Word64
flagScoped = 2
flagCollect = 4
flagRetry = 8
flagAllTags = 16
flagWait = 32
flagMayDecline = 64
flagDeclined = 128

foreign import ccall safe "atb_init" atbInit :: Int64 -> CString -> IO (Ptr Failure)

foreign import ccall "&atb_prepare_exit" exitFinalizer :: FinalizerPtr ()

foreign import ccall safe "atb_call" atbCall :: Ptr Frame -> IO (Ptr Failure)

foreign import ccall safe "atb_collected" atbCollected :: IO ()

foreign import ccall safe "atb_free" atbFree :: Handle -> IO CBool

foreign import ccall unsafe "atb_free_if_quick" atbFreeIfQuick :: Handle -> IO CBool

foreign import ccall unsafe "atb_free_later" atbFreeLater :: Handle -> IO ()

foreign import ccall "&atb_free_later" handleFinalizer :: FunPtr (Handle -> IO ())

foreign import ccall unsafe "atb_value_free" atbValueFree :: Ptr Slot -> IO ()

foreign import ccall safe "atb_error_backtrace" atbErrorBacktrace :: Ptr Failure -> IO CString

foreign import ccall unsafe "atb_error_free" atbErrorFree :: Ptr Failure -> IO ()

foreign import ccall "&atb_error_free" failureFinalizer :: FinalizerPtr Failure

foreign import ccall unsafe "atb_scope_open" atbScopeOpen :: Scope -> IO Scope

foreign import ccall safe "atb_scope_close" atbScopeClose :: Scope -> IO Scope

foreign import ccall unsafe "atb_scope_keep" atbScopeKeep :: Scope -> Handle -> IO CBool

foreign import ccall unsafe "atb_unscope" atbUnscope :: Handle -> IO CBool

foreign import ccall unsafe "atb_modes_with_grad" atbModesWithGrad :: Modes -> CBool -> Modes

foreign import ccall unsafe "atb_modes_with_inference" atbModesWithInference :: Modes -> CBool -> Modes

foreign import ccall safe "atb_modes_set_autocast"
  atbModesSetAutocast :: Ptr Modes -> Int64 -> Int64 -> IO (Ptr Failure)
