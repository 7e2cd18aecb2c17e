{-# LANGUAGE BangPatterns #-}
{-# LANGUAGE ExistentialQuantification #-}

-- | Arguments, and how they are laid out for the shim. Import it qualified.
module Torch.Internal.Arg (Arg (..), Buffer (..), Size (..), measure, writeAll) where

import Control.Monad (foldM)
import Data.Complex (Complex (..))
import qualified Data.List as List
import Data.Maybe (fromMaybe)
import Foreign
import Torch.Internal.Abi
import Torch.Internal.Enums (Enumeration (..))
import Torch.Internal.Objects (Object (..), Tensor, handleOf)
import qualified Torch.Internal.Utf8 as Utf8
import Torch.Internal.Values (Device, Scalar (..), Value (..), deviceIndex, deviceType)

-- | The fields are lazy so that generated code builds a list of these with no closures, which is
-- most of what makes it quick to compile.
data Arg
  = None
  | Bool Bool
  | Int Int
  | Double Double
  | Scalar Scalar
  | String String
  | Bytes Buffer
  | Device Device
  | Tensor Tensor
  | Ints [Int]
  | Value Value
  | forall a. Enumeration a => Enum a
  | forall a. Object a => Object a
  | forall a. Maybe (a -> Arg) (Maybe a)
  | forall a. List (a -> Arg) [a]
  | Items Int64 [Arg]

-- | Memory of the caller's, and its size in bytes.
data Buffer = forall a. Buffer !(Ptr a) !Int

fromValue :: Value -> Arg
fromValue value = case value of
  UnsignedValue number -> Scalar (UnsignedScalar number)
  ScriptObjectValue object -> Object object
  NoneValue -> None
  BoolValue flag -> Bool flag
  IntValue number -> Int number
  FloatValue number -> Double number
  ComplexValue number -> Scalar (ComplexScalar number)
  StringValue text -> String text
  DeviceValue device -> Device device
  TensorValue tensor -> Tensor tensor
  GeneratorValue generator -> Object generator
  StorageValue storage -> Object storage
  StreamValue stream -> Object stream
  ListValue items -> List Value items
  TupleValue items -> Items TagTuple (map Value items)
  DictValue entries -> Items TagDict (concat [[Value key, Value item] | (key, item) <- entries])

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
  Value value -> spareFor (fromValue value)
  Maybe convert (Just value) -> spareFor (convert value)
  List convert items -> room convert items
  Items _ items -> room id items
  _ -> 0
  where
    room convert = List.foldl' (\total item -> total + slotSize + (spareFor $! convert item)) 0
{-# NOINLINE spareForOther #-}

-- | Rounded up, so that what follows stays aligned.
stringRoom :: String -> Int
stringRoom text = (4 * length text + 7) .&. complement 7

-- | Writes a slot for each item, and what they point to from @spare@ on. Returns the end of that.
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
  Bytes (Buffer pointer size) -> spare <$ fill slot TagBytes pointer size
  String text -> do
    end <- Utf8.write (castPtr spare) text
    fill slot TagString spare (end `minusPtr` spare)
    pure $! spare `plusPtr` stringRoom text
  Ints numbers -> do
    count <- foldM (\index number -> (index + 1) <$ pokeWord spare index number) 0 numbers
    fill slot TagInts spare count
    pure $! spare `plusPtr` (8 * count)
  Value value -> write slot spare (fromValue value)
  Maybe convert value -> write slot spare $! maybe None convert value
  List convert items -> writeItems TagList convert items
  Items tag items -> writeItems tag id items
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
