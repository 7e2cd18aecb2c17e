{-# LANGUAGE AllowAmbiguousTypes #-}
{-# LANGUAGE BangPatterns #-}
{-# LANGUAGE DefaultSignatures #-}
{-# LANGUAGE FlexibleInstances #-}
{-# LANGUAGE GeneralizedNewtypeDeriving #-}
{-# LANGUAGE ScopedTypeVariables #-}
{-# LANGUAGE TypeApplications #-}

-- | Data between Haskell and tensors, always in row-major order. Nothing here converts: the type of
-- the elements must be the tensor's.
module Torch.Internal.Host
  ( Element,
    StorableElement,
    Half (..),
    BrainFloat (..),
    fromList,
    vector,
    toList,
    itemAs,
    fromByteString,
    toByteString,
    fromPtr,
    copyToPtr,
  )
where

import Control.Exception (IOException, bracket, catch, throwIO)
import Control.Monad (when, zipWithM_)
import Data.ByteString (ByteString)
import Data.ByteString.Internal (create)
import Data.ByteString.Unsafe (unsafeUseAsCStringLen)
import Data.Complex (Complex)
import Foreign
import Foreign.C (CBool)
import Torch.Internal.Arg (Buffer (..))
import Torch.Internal.Enums (ErrorKind (..), ScalarType (..))
import Torch.Internal.Error (refusal)
import Torch.Internal.Objects (Tensor)
import Torch.Internal.Primitives (copyToHost, fromHost, hostLength)
import Torch.Runtime (dtype, elementSize)

-- | The bits of an element of a 'Float16' tensor.
newtype Half = Half Word16 deriving (Eq, Show, Storable)

-- | The bits of an element of a 'Bfloat16' tensor.
newtype BrainFloat = BrainFloat Word16 deriving (Eq, Show, Storable)

-- | A type that tensors can hold.
class Element a where
  elementType :: ScalarType

  width :: Int
  default width :: Storable a => Int
  width = sizeOf (undefined :: a)

  peekElement :: Ptr a -> Int -> IO a
  default peekElement :: Storable a => Ptr a -> Int -> IO a
  peekElement = peekElemOff

  pokeElement :: Ptr a -> Int -> a -> IO ()
  default pokeElement :: Storable a => Ptr a -> Int -> a -> IO ()
  pokeElement = pokeElemOff

-- | An element that 'Storable' lays out as libtorch does. That is all but 'Bool': use 'CBool'.
class Element a => StorableElement a

instance Element Bool where
  elementType = Bool
  width = 1
  peekElement pointer index = toBool <$> peekElemOff (castPtr pointer :: Ptr CBool) index
  pokeElement pointer index = pokeElemOff (castPtr pointer :: Ptr CBool) index . fromBool

instance Element CBool where elementType = Bool
instance Element Int where elementType = Int64
instance Element Int8 where elementType = Int8
instance Element Int16 where elementType = Int16
instance Element Int32 where elementType = Int32
instance Element Int64 where elementType = Int64
instance Element Word8 where elementType = Uint8
instance Element Half where elementType = Float16
instance Element BrainFloat where elementType = Bfloat16
instance Element Float where elementType = Float32
instance Element Double where elementType = Float64
instance Element (Complex Float) where elementType = Complex64
instance Element (Complex Double) where elementType = Complex128

instance StorableElement CBool
instance StorableElement Int
instance StorableElement Int8
instance StorableElement Int16
instance StorableElement Int32
instance StorableElement Int64
instance StorableElement Word8
instance StorableElement Half
instance StorableElement BrainFloat
instance StorableElement Float
instance StorableElement Double
instance StorableElement (Complex Float)
instance StorableElement (Complex Double)

-- | Makes a tensor of a shape from exactly as many elements.
fromList :: forall a. Element a => [Int] -> [a] -> IO Tensor
fromList shape elements = allocaBytesAligned size 16 $ \pointer -> do
  zipWithM_ (pokeElement pointer) [0 ..] elements
  fromHost (Buffer pointer size) (elementType @a) shape
  where
    size = length elements * width @a
{-# INLINEABLE fromList #-}

-- | Makes a tensor of one dimension.
vector :: Element a => [a] -> IO Tensor
vector elements = fromList [length elements] elements
{-# INLINEABLE vector #-}

-- | The elements of a tensor of any shape, on any device.
toList :: forall a. Element a => Tensor -> IO [a]
toList tensor = do
  count <- hostLength tensor (elementType @a)
  bracket (allocate (count * width @a)) free $ \pointer -> do
    copyToHost tensor (elementType @a) (Buffer pointer (count * width @a))
    let readBefore 0 later = pure later
        readBefore end later = peekElement pointer (end - 1) >>= \ !element -> readBefore (end - 1) (element : later)
    readBefore count []
{-# INLINEABLE toList #-}

-- | The only element of a tensor.
itemAs :: forall a. Element a => Tensor -> IO a
itemAs tensor = do
  count <- hostLength tensor (elementType @a)
  when (count /= 1) . throwIO $
    refusal KindValue "item" ("the tensor has " ++ show count ++ " elements, not one")
  allocaBytesAligned (width @a) 16 $ \pointer -> do
    copyToHost tensor (elementType @a) (Buffer pointer (width @a))
    peekElement pointer 0

-- | Makes a tensor of any type from the bytes of its elements, in one copy.
fromByteString :: ScalarType -> [Int] -> ByteString -> IO Tensor
fromByteString scalarType shape bytes =
  unsafeUseAsCStringLen bytes $ \(pointer, size) -> fromHost (Buffer pointer size) scalarType shape

-- | The bytes of the elements of a tensor, in one copy.
toByteString :: Tensor -> IO ByteString
toByteString tensor = do
  scalarType <- dtype tensor
  size <- (*) <$> hostLength tensor scalarType <*> elementSize tensor
  -- The bytes go on the Haskell heap, so that they prompt collections. Ask first whether they fit.
  bracket (allocate size) free (const (pure ()))
  create size $ \pointer -> copyToHost tensor scalarType (Buffer pointer size)

-- | Makes a tensor of a shape from a number of elements in memory, in one copy.
fromPtr :: forall a. StorableElement a => [Int] -> Ptr a -> Int -> IO Tensor
fromPtr shape pointer count = fromHost (Buffer pointer (count * width @a)) (elementType @a) shape

-- | Copies a tensor to the start of memory that has room for a number of elements.
copyToPtr :: forall a. StorableElement a => Tensor -> Ptr a -> Int -> IO ()
copyToPtr tensor pointer count = copyToHost tensor (elementType @a) (Buffer pointer (count * width @a))

-- | Outside the Haskell heap, where running out of memory ends the process.
allocate :: Int -> IO (Ptr a)
allocate size = mallocBytes (max 1 size) `catch` \(_ :: IOException) ->
  throwIO (refusal KindOutOfMemory "copy_to_host" ("the host has no room for " ++ show size ++ " bytes"))
