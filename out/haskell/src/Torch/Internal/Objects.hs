{-# LANGUAGE GeneralizedNewtypeDeriving #-}
{-# LANGUAGE MagicHash #-}
{-# LANGUAGE UnboxedTuples #-}

-- | Tensors and the other objects that the shim owns, and the garbage collector as their backstop.
module Torch.Internal.Objects where

import Control.Monad (void)
import GHC.Exts
import GHC.IO (IO (..))
import System.Mem (performMajorGC, performMinorGC)
import Torch.Internal.Abi

-- | A handle, and a cell whose death tells the collector that nothing uses it. The cell is a
-- primitive because the compiler may copy or drop an ordinary constructor.
data Reference = Reference {-# UNPACK #-} !Handle (MutVar# RealWorld ())

-- | What can be freed, and can belong to a scope.
class Object a where
  toReference :: a -> Reference
  fromReference :: Reference -> a

  -- | Releases an object now. Using it afterwards throws, and freeing it again does nothing.
  free :: a -> IO ()
  free = void . atbFree . handleOf . toReference

instance Object Reference where
  toReference = id
  fromReference = id

-- | An array of numbers on some device.
newtype Tensor = Tensor Reference

instance Object Tensor where
  toReference (Tensor reference) = reference
  fromReference = Tensor

  -- Unlike unloading a model, this only gives memory back.
  free = void . atbFreeQuickly . handleOf . toReference

-- | A source of random numbers.
newtype Generator = Generator Reference deriving (Object)

-- | The memory behind a tensor.
newtype Storage = Storage Reference deriving (Object)

-- | A queue of work on a device.
newtype Stream = Stream Reference deriving (Object)

-- | A TorchScript model.
newtype ScriptModule = ScriptModule Reference deriving (Object)

-- | A model that AOTInductor compiled.
newtype ExportedModel = ExportedModel Reference deriving (Object)

-- | Tells whether an operator left this result undefined, as it does a gradient that was not asked
-- for. An absent tensor counts as 'Nothing' for an optional argument, and is an error elsewhere.
isAbsent :: Tensor -> Bool
isAbsent (Tensor reference) = handleOf reference == 0

handleOf :: Reference -> Handle
handleOf (Reference handle _) = handle

newReference :: Handle -> IO Reference
newReference handle = IO $ \s -> case newMutVar# () s of
  (# s', cell #) -> (# s', Reference handle cell #)

-- | Has the collector free a handle once its reference is dead. The finalizer is the C function
-- itself, so it needs no Haskell thread, and 'collect' can wait for it.
attachBackstop :: Reference -> IO ()
attachBackstop (Reference handle cell) = case (fromIntegral handle, handleFinalizer) of
  (I# bits, FunPtr finalizer) -> IO $ \s -> case mkWeakNoFinalizer# cell () s of
    (# s', weak #) -> case addCFinalizerToWeak# finalizer (int2Addr# bits) 0# nullAddr# weak s' of
      (# s'', _ #) -> (# s'', () #)

-- | Releases every object that is dead and has no scope.
collect :: IO ()
collect = do
  performMajorGC
  -- The finalizers of one collection have all run by the time that the next one starts.
  performMinorGC
  atbCollected

-- | Keeps a value, and all that it refers to, alive until this point.
touch :: a -> IO ()
touch value = IO $ \s -> (# touch# value s, () #)
