{-# LANGUAGE BangPatterns #-}
{-# LANGUAGE ExistentialQuantification #-}

-- | Arguments, and how they are laid out for the shim. Import it qualified.
module Torch.Internal.Arg (Arg (..), Size (..), measure, writeAll, loans) where

import Control.Monad (foldM)
import Data.ByteString (ByteString)
import Data.ByteString.Internal (toForeignPtr)
import Data.Complex (Complex (..))
import qualified Data.List as List
import Data.Maybe (fromMaybe)
import Foreign
import Foreign.ForeignPtr.Unsafe (unsafeForeignPtrToPtr)
import Torch.Internal.Abi
import Torch.Internal.Enums (Enumeration (..))
import Torch.Internal.Loans (Loan)
import Torch.Internal.Objects (Object (..), Tensor, handleOf)
import qualified Torch.Internal.Utf8 as Utf8
import Torch.Internal.Values (Device, Scalar (..), deviceIndex, deviceType)

-- | The fields are lazy so that generated code builds a list of these with no closures, which is
-- most of what makes it quick to compile.
data Arg
  = None
  | Bool Bool
  | Int Int
  | Double Double
  | Scalar Scalar
  | String String
  | Bytes ByteString
  | Device Device
  | Tensor Tensor
  | Ints [Int]
  | forall a. Enumeration a => Enum a
  | forall a. Object a => Object a
  | forall a. Maybe (a -> Arg) (Maybe a)
  | forall a. List (a -> Arg) [a]
  | forall k v. Dict (k -> Arg) (v -> Arg) [(k, v)]
  | Tuple [Arg]
  | Loan Loan

-- | What some arguments lend, each with its place among them.
loans :: [Arg] -> [(Int, Loan)]
loans arguments = [(place, loan) | (place, Loan loan) <- zip [0 ..] (map present arguments)]
  where
    present (Maybe convert (Just value)) = convert value
    present argument = argument

keysAndValues :: (k -> Arg) -> (v -> Arg) -> [(k, v)] -> [Arg]
keysAndValues onKey onValue entries = concat [[onKey key, onValue value] | (key, value) <- entries]

-- | How much memory some arguments need: their number, and the bytes that their slots point to.
data Size = Size !Int !Int

measure :: [Arg] -> Size
measure = go 0 0
  where
    go !count !spare [] = Size count spare
    go !count !spare (argument : rest) = go (count + 1) (spare + spareFor argument) rest
{-# INLINE measure #-}

-- | The commonest arguments are dealt with in line, here and in 'writeAll'.
spareFor :: Arg -> Int
spareFor (Tensor _) = 0
spareFor (Scalar _) = 0
spareFor argument = spareForOther argument
{-# INLINE spareFor #-}

spareForOther :: Arg -> Int
spareForOther argument = case argument of
  String text -> stringRoom text
  Ints numbers -> 8 * length numbers
  Maybe convert (Just value) -> spareFor (convert value)
  List convert items -> room convert items
  Dict onKey onValue entries -> room id (keysAndValues onKey onValue entries)
  Tuple items -> room id items
  _ -> 0
  where
    room convert = List.foldl' (\total item -> total + slotSize + (spareFor $! convert item)) 0
{-# NOINLINE spareForOther #-}

-- | Rounded up, so that what follows stays aligned.
stringRoom :: String -> Int
stringRoom text = (4 * length text + 7) .&. complement 7

-- | Writes a slot for each item, and what they point to from @spare@ on. Returns the end of that.
-- The items must stay alive while the slots are in use.
writeAll :: (a -> Arg) -> Ptr Slot -> Ptr Slot -> [a] -> IO (Ptr Slot)
writeAll convert = go
  where
    go !_ !spare [] = pure spare
    go !slot !spare (item : rest) = case convert item of
      Tensor tensor -> writeObject slot tensor >> go (slotAt slot 1) spare rest
      Scalar scalar -> writeScalar slot scalar >> go (slotAt slot 1) spare rest
      argument -> write slot spare argument >>= \left -> go (slotAt slot 1) left rest
{-# INLINE writeAll #-}

write :: Ptr Slot -> Ptr Slot -> Arg -> IO (Ptr Slot)
write !slot !spare argument = case argument of
  None -> spare <$ plain slot TagNone (0 :: Int)
  Bool flag -> spare <$ plain slot TagBool (fromEnum flag)
  Int number -> spare <$ plain slot TagInt number
  Double number -> spare <$ plain slot TagFloat number
  Scalar scalar -> spare <$ writeScalar slot scalar
  Enum member -> spare <$ plain slot TagInt (enumValue member)
  Tensor tensor -> spare <$ writeObject slot tensor
  Object object -> spare <$ writeObject slot object
  Device device -> spare <$ fill slot TagDevice (enumValue (deviceType device)) (fromMaybe (-1) (deviceIndex device))
  Bytes bytes -> case toForeignPtr bytes of
    (memory, start, size) -> spare <$ fill slot TagBytes (unsafeForeignPtrToPtr memory `plusPtr` start) size
  String text -> do
    end <- Utf8.write (castPtr spare) text
    fill slot TagString spare (end `minusPtr` spare)
    pure $! spare `plusPtr` stringRoom text
  Ints numbers -> do
    count <- foldM (\index number -> (index + 1) <$ pokeWord spare index number) 0 numbers
    fill slot TagInts spare count
    pure $! spare `plusPtr` (8 * count)
  Maybe convert value -> write slot spare $! maybe None convert value
  List convert items -> writeItems TagList convert items
  Dict onKey onValue entries -> writeItems TagDict id (keysAndValues onKey onValue entries)
  Tuple items -> writeItems TagTuple id items
  -- It gets its token at the last moment, when nothing can stop the call.
  Loan _ -> pure spare
  where
    writeItems :: Int64 -> (a -> Arg) -> [a] -> IO (Ptr Slot)
    writeItems tag convert items = do
      fill slot tag spare (length items)
      writeAll convert spare (slotAt spare (length items)) items
{-# NOINLINE write #-}

writeObject :: Object a => Ptr Slot -> a -> IO ()
writeObject slot = plain slot TagHandle . handleOf . toReference
{-# INLINE writeObject #-}

writeScalar :: Ptr Slot -> Scalar -> IO ()
writeScalar slot scalar = case scalar of
  UnsignedScalar number -> plain slot TagUnsigned number
  BoolScalar flag -> plain slot TagBool (fromEnum flag)
  IntScalar number -> plain slot TagInt number
  FloatScalar number -> plain slot TagFloat number
  ComplexScalar (real :+ imaginary) -> fill slot TagComplex real imaginary
{-# INLINE writeScalar #-}

plain :: Storable a => Ptr Slot -> Int64 -> a -> IO ()
plain slot tag payload = fill slot tag payload (0 :: Int)
{-# INLINE plain #-}

fill :: (Storable a, Storable b) => Ptr Slot -> Int64 -> a -> b -> IO ()
fill slot tag first second = pokeWord slot 0 tag >> pokeWord slot 1 first >> pokeWord slot 2 second
{-# INLINE fill #-}
