{-# LANGUAGE BangPatterns #-}
{-# LANGUAGE ScopedTypeVariables #-}
{-# LANGUAGE TypeApplications #-}

-- | Data between Haskell and tensors, always in row-major order. Nothing here converts: the type of
-- the elements must be the tensor's.
module Torch.Internal.Host
  ( fromList,
    vector,
    toList,
    itemAs,
    fromByteString,
    toByteString,
    fromPtr,
    copyToPtr,
    bufferOf,
  )
where

import Control.Exception (IOException, bracket, catch, throwIO)
import Control.Monad (when, zipWithM_)
import Data.ByteString (ByteString)
import Data.ByteString.Internal (create, fromForeignPtr)
import Foreign
import GHC.ForeignPtr (ForeignPtr (..), ForeignPtrContents (FinalPtr))
import GHC.Ptr (Ptr (..))
import Torch.Internal.Element
import Torch.Internal.Enums (ErrorKind (..), ScalarType)
import Torch.Internal.Error (naming, refusal)
import Torch.Internal.Objects (Tensor)
import Torch.Internal.Primitives (copyToHost, fromHost, hostLength)
import Torch.Runtime (dtype, elementSize)

-- | Makes a tensor of a shape from exactly as many elements.
fromList :: forall a. Element a => [Int] -> [a] -> IO Tensor
fromList shape elements = allocaBytesAligned size 16 $ \pointer -> do
  zipWithM_ (pokeElement pointer) [0 ..] elements
  naming "fromList" (fromHost (bytesAt pointer size) (elementType @a) shape)
  where
    size = length elements * width @a
{-# INLINEABLE fromList #-}

-- | Makes a tensor of one dimension.
vector :: Element a => [a] -> IO Tensor
vector elements = naming "vector" (fromList [length elements] elements)
{-# INLINEABLE vector #-}

-- | The elements of a tensor of any shape, on any device.
toList :: forall a. Element a => Tensor -> IO [a]
toList tensor = naming "toList" $ do
  count <- hostLength tensor (elementType @a)
  bracket (allocate (count * width @a)) free $ \pointer -> do
    copyToHost tensor (elementType @a) (bytesAt pointer (count * width @a))
    let readBefore 0 later = pure later
        readBefore end later = peekElement pointer (end - 1) >>= \ !element -> readBefore (end - 1) (element : later)
    readBefore count []
{-# INLINEABLE toList #-}

-- | The only element of a tensor.
itemAs :: forall a. Element a => Tensor -> IO a
itemAs tensor = naming "itemAs" $ do
  count <- hostLength tensor (elementType @a)
  when (count /= 1) . throwIO $
    refusal KindValue ("the tensor has " ++ show count ++ " elements, not one")
  allocaBytesAligned (width @a) 16 $ \pointer -> do
    copyToHost tensor (elementType @a) (bytesAt pointer (width @a))
    peekElement pointer 0

-- | Makes a tensor of any type from the bytes of its elements, in one copy.
fromByteString :: ScalarType -> [Int] -> ByteString -> IO Tensor
fromByteString scalarType shape bytes = naming "fromByteString" (fromHost bytes scalarType shape)

-- | The bytes of the elements of a tensor, in one copy.
toByteString :: Tensor -> IO ByteString
toByteString tensor = naming "toByteString" $ do
  scalarType <- dtype tensor
  size <- (*) <$> hostLength tensor scalarType <*> elementSize tensor
  -- The bytes go on the Haskell heap, so that they prompt collections. Ask first whether they fit.
  bracket (allocate size) free (const (pure ()))
  create size $ \pointer -> copyToHost tensor scalarType (bytesAt pointer size)

-- | Makes a tensor of a shape from a number of elements in memory, in one copy.
fromPtr :: forall a. StorableElement a => [Int] -> Ptr a -> Int -> IO Tensor
fromPtr shape pointer count = naming "fromPtr" $ do
  buffer <- bufferOf pointer count
  fromHost buffer (elementType @a) shape

-- | Copies a tensor to the start of memory that has room for a number of elements.
copyToPtr :: forall a. StorableElement a => Tensor -> Ptr a -> Int -> IO ()
copyToPtr tensor pointer count = naming "copyToPtr" (bufferOf pointer count >>= copyToHost tensor (elementType @a))

bufferOf :: forall a. Element a => Ptr a -> Int -> IO ByteString
bufferOf pointer count
  | count >= 0 && count <= maxBound `div` width @a = pure (bytesAt pointer (count * width @a))
  | otherwise = throwIO (refusal KindValue ("no memory has " ++ show count ++ " elements"))

-- | A view of memory that the caller keeps alive, to hand to the shim and no one else.
bytesAt :: Ptr a -> Int -> ByteString
bytesAt (Ptr address) = fromForeignPtr (ForeignPtr address FinalPtr) 0

-- | Outside the Haskell heap, where running out of memory ends the process.
allocate :: Int -> IO (Ptr a)
allocate size = mallocBytes (max 1 size) `catch` \(_ :: IOException) ->
  throwIO (refusal KindOutOfMemory ("the host has no room for " ++ show size ++ " bytes"))
