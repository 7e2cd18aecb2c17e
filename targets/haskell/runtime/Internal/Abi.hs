-- | The shim's @abi.h@. An import is @unsafe@ only if it is surely short, because it holds up every
-- garbage collection while it runs.
module Torch.Internal.Abi (module Torch.Internal.Abi, module Torch.Internal.Constants) where

import Foreign
import Foreign.C
import Torch.Internal.Constants

type Handle = Word64

type Scope = Word64

type Modes = Word64

-- | Names something that Haskell has lent to the shim.
type Token = Word64

type Trampoline = Token -> Scope -> Modes -> IO ()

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

foreign import ccall safe "atb_init" atbInit :: Int64 -> CString -> IO (Ptr Failure)

foreign import ccall "&atb_prepare_exit" exitFinalizer :: FinalizerPtr ()

foreign import ccall safe "atb_call" atbCall :: Ptr Frame -> IO (Ptr Failure)

-- | Only for a frame with 'flagOnlyQuick'.
foreign import ccall unsafe "atb_call" atbCallQuick :: Ptr Frame -> IO (Ptr Failure)

foreign import ccall unsafe "atb_set_collector" atbSetCollector :: FunPtr (IO Int64) -> IO ()

foreign import ccall safe "atb_collect" atbCollect :: IO ()

foreign import ccall safe "atb_free" atbFree :: Handle -> IO CBool

foreign import ccall unsafe "atb_free_if_quick" atbFreeIfQuick :: Handle -> IO CBool

foreign import ccall unsafe "atb_free_later" atbFreeLater :: Handle -> IO ()

foreign import ccall "&atb_free_later" handleFinalizer :: FunPtr (Handle -> IO ())

foreign import ccall unsafe "atb_value_free" atbValueFree :: Ptr Slot -> IO ()

foreign import ccall safe "atb_error_backtrace" atbErrorBacktrace :: Ptr Failure -> IO CString

foreign import ccall unsafe "atb_error_free" atbErrorFree :: Ptr Failure -> IO ()

foreign import ccall "&atb_error_free" failureFinalizer :: FinalizerPtr Failure

foreign import ccall unsafe "atb_error_cause" atbErrorCause :: Ptr Failure -> FunPtr Trampoline -> IO Token

foreign import ccall unsafe "atb_take_returned" atbTakeReturned :: FunPtr Trampoline -> Ptr Token -> Int64 -> IO Int64

foreign import ccall unsafe "atb_scope_open" atbScopeOpen :: Scope -> IO Scope

foreign import ccall safe "atb_scope_close" atbScopeClose :: Scope -> IO Scope

foreign import ccall unsafe "atb_scope_keep" atbScopeKeep :: Scope -> Handle -> IO CBool

foreign import ccall unsafe "atb_unscope" atbUnscope :: Handle -> IO CBool

foreign import ccall unsafe "atb_modes_with_grad" atbModesWithGrad :: Modes -> CBool -> Modes

foreign import ccall unsafe "atb_modes_with_inference" atbModesWithInference :: Modes -> CBool -> Modes

foreign import ccall unsafe "atb_modes_hold" atbModesHold :: Modes -> IO ()

foreign import ccall safe "atb_modes_release" atbModesRelease :: Modes -> IO ()

foreign import ccall safe "atb_modes_set_autocast"
  atbModesSetAutocast :: Ptr Modes -> Int64 -> Int64 -> IO (Ptr Failure)
