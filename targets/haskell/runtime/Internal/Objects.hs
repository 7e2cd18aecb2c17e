{-# LANGUAGE DataKinds #-}
{-# LANGUAGE FlexibleInstances #-}
{-# LANGUAGE MagicHash #-}
{-# LANGUAGE TypeFamilies #-}
{-# LANGUAGE UnboxedTuples #-}

-- | What the objects of the shim share.
module Torch.Internal.Objects where

import Control.Concurrent (MVar)
import Control.Monad (unless, void)
import Foreign (toBool)
import GHC.Exts
import GHC.IO (IO (..))
import GHC.IORef (IORef (..), atomicModifyIORef')
import GHC.STRef (STRef (..))
import Torch.Internal.Abi

-- | A handle, and a cell whose death tells the collector that nothing uses it. The cell is a
-- primitive because the compiler may copy or drop an ordinary constructor.
data Reference = Reference {-# UNPACK #-} !Handle (MutVar# RealWorld Status)

data Status
  = InUse
  | -- | It was given a backstop when it left a scope.
    HandedOver
  | -- | It holds what a watcher of "Torch.Internal.Backstop" waits for.
    Watched (MVar ())
  | -- | It was given to 'free', so it needs no backstop.
    Freed

-- | What can be freed, and can belong to a scope.
class Object a where
  -- | Forgets which kind of object it is.
  toReference :: a -> Reference

  -- | Trusts that it is of this kind. If not, the shim refuses it.
  fromReference :: Reference -> a

  -- | Releases an object now. Using it afterwards throws, and freeing it again does nothing.
  free :: a -> IO ()
  free = freeReference . toReference

instance Object Reference where
  toReference = id
  fromReference = id

-- | The two kinds of 'Operand'.
data Form
  = -- | A tensor.
    Stored
  | -- | A number, or a formula of "Torch.Notation" that has not run yet.
    Pending

-- | What may stand beside an operator of "Torch.Notation". Both kinds are one family, so that GHC can
-- give a literal its type with no help.
data family Operand (form :: Form)

newtype instance Operand 'Stored = Tensor Reference

-- | An array of numbers on some device.
--
-- See <https://docs.pytorch.org/docs/stable/tensors.html>.
type Tensor = Operand 'Stored

instance Object Tensor where
  toReference (Tensor reference) = reference
  fromReference = Tensor

-- | A safe call costs more than freeing a small tensor does, but lets the other threads go on.
freeReference :: Reference -> IO ()
freeReference reference@(Reference handle _) = do
  done <- atbFreeIfQuick handle
  unless (toBool done) (void (atbFree handle))
  markFreed reference

markFreed :: Reference -> IO ()
markFreed (Reference _ cell) = IO $ \s -> (# writeMutVar# cell Freed s, () #)

-- | Tells whether this is the first time, for one that is not yet watched or freed.
markHandedOver :: Reference -> IO Bool
markHandedOver (Reference _ cell) = atomicModifyIORef' (IORef (STRef cell)) $ \status -> case status of
  InUse -> (HandedOver, True)
  _ -> (status, False)

isFreed :: Reference -> IO Bool
isFreed (Reference _ cell) = IO $ \s -> case readMutVar# cell s of
  (# s', Freed #) -> (# s', True #)
  (# s', _ #) -> (# s', False #)

-- | Tells whether an operator left this result undefined, as it does a gradient that was not asked
-- for. An absent tensor counts as 'Nothing' for an optional argument, and is an error elsewhere.
isAbsent :: Tensor -> Bool
isAbsent (Tensor reference) = handleOf reference == 0

handleOf :: Reference -> Handle
handleOf (Reference handle _) = handle

newReference :: Handle -> IO Reference
newReference handle = IO $ \s -> case newMutVar# InUse s of
  (# s', cell #) -> (# s', Reference handle cell #)

-- | Keeps a value, and all that it refers to, alive until this point.
touch :: a -> IO ()
touch value = IO $ \s -> (# touch# value s, () #)
