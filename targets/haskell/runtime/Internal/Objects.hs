{-# LANGUAGE MagicHash #-}
{-# LANGUAGE UnboxedTuples #-}

-- | What the objects of the shim share.
module Torch.Internal.Objects where

import Control.Concurrent (MVar)
import Control.Monad (unless, void)
import Foreign (toBool)
import GHC.Exts
import GHC.IO (IO (..))
import Torch.Internal.Abi

-- | A handle, and a cell whose death tells the collector that nothing uses it. The cell is a
-- primitive because the compiler may copy or drop an ordinary constructor. It holds what a watcher
-- of "Torch.Internal.Backstop" waits for, if it has one.
data Reference = Reference {-# UNPACK #-} !Handle (MutVar# RealWorld (Maybe (MVar ())))

-- | What can be freed, and can belong to a scope.
class Object a where
  toReference :: a -> Reference
  fromReference :: Reference -> a

  -- | Releases an object now. Using it afterwards throws, and freeing it again does nothing.
  free :: a -> IO ()
  free = freeHandle . handleOf . toReference

instance Object Reference where
  toReference = id
  fromReference = id

-- | An array of numbers on some device.
newtype Tensor = Tensor Reference

instance Object Tensor where
  toReference (Tensor reference) = reference
  fromReference = Tensor

-- | A safe call costs more than freeing a small tensor does, but lets the other threads go on.
freeHandle :: Handle -> IO ()
freeHandle handle = do
  done <- atbFreeIfQuick handle
  unless (toBool done) (void (atbFree handle))

-- | Tells whether an operator left this result undefined, as it does a gradient that was not asked
-- for. An absent tensor counts as 'Nothing' for an optional argument, and is an error elsewhere.
isAbsent :: Tensor -> Bool
isAbsent (Tensor reference) = handleOf reference == 0

handleOf :: Reference -> Handle
handleOf (Reference handle _) = handle

newReference :: Handle -> IO Reference
newReference handle = IO $ \s -> case newMutVar# Nothing s of
  (# s', cell #) -> (# s', Reference handle cell #)

-- | Keeps a value, and all that it refers to, alive until this point.
touch :: a -> IO ()
touch value = IO $ \s -> (# touch# value s, () #)
