{-# LANGUAGE ScopedTypeVariables #-}
{-# LANGUAGE TypeApplications #-}

-- | Memory that Haskell and libtorch both see, with no copy.
module Torch.Internal.Sharing (shareForeignPtr, withData, DLManagedTensor, toDLPack, fromDLPack) where

import Control.Exception (bracket)
import Foreign hiding (free)
import Torch.Internal.Element
import Torch.Internal.Error (naming)
import Torch.Internal.Host (bufferOf)
import Torch.Internal.Loans (Loan (Memory))
import Torch.Internal.Objects (Object (free), Tensor)
import Torch.Internal.Primitives (borrowData, fromBuffer, fromDlpack, toDlpack)

-- | Makes a tensor of a shape over a number of elements in memory, which stays alive for as long as
-- the tensor, a view of it or a graph needs it. Each side sees what the other writes.
shareForeignPtr :: forall a. StorableElement a => [Int] -> ForeignPtr a -> Int -> IO Tensor
shareForeignPtr shape memory count = naming "shareForeignPtr" . withForeignPtr memory $ \pointer -> do
  buffer <- bufferOf pointer count
  fromBuffer buffer (Memory memory) (elementType @a) shape

-- | Runs an action with the elements of a contiguous CPU tensor and their number. The pointer is
-- valid until the action ends, even if the tensor is freed.
withData :: forall a b. StorableElement a => Tensor -> (Ptr a -> Int -> IO b) -> IO b
withData tensor action =
  bracket (naming "withData" (borrowData tensor (elementType @a))) (\(_, _, borrow) -> free borrow) $
    \(address, count, _) -> action (pointerTo address) count

-- | DLPack's structure of that name.
data DLManagedTensor

-- | Shares a tensor with another library, which must call the structure's deleter once.
toDLPack :: Tensor -> IO (Ptr DLManagedTensor)
toDLPack tensor = pointerTo <$> naming "toDLPack" (toDlpack tensor)

-- | Takes over another library's tensor. libtorch calls the deleter, on any thread and perhaps during
-- a collection, so that must not be a Haskell function.
fromDLPack :: Ptr DLManagedTensor -> IO Tensor
fromDLPack pointer = naming "fromDLPack" (fromDlpack (pointer `minusPtr` nullPtr))

pointerTo :: Int -> Ptr a
pointerTo = plusPtr nullPtr
