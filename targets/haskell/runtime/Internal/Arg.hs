{-# LANGUAGE BangPatterns #-}
{-# LANGUAGE ExistentialQuantification #-}

-- | Arguments, and how they are laid out for the shim. Import it qualified.
module Torch.Internal.Arg (Arg (..), Buffer (..), measure, writeAll) where

import Control.Monad (zipWithM_)
import Data.Complex (Complex (..))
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

-- | The bytes that 'writeAll' needs: a slot for each argument, and what the slots point to.
measure :: [Arg] -> Int
measure = go 0
  where
    go !total [] = total
    go !total (argument : rest) = go (total + slotSize + spareFor argument) rest

spareFor :: Arg -> Int
spareFor argument = case argument of
  String text -> stringRoom text
  Ints numbers -> 8 * length numbers
  Value value -> spareFor (fromValue value)
  Maybe convert (Just value) -> spareFor (convert value)
  List convert items -> measure (map convert items)
  Items _ items -> measure items
  _ -> 0

-- | Rounded up, so that what follows stays aligned.
stringRoom :: String -> Int
stringRoom text = (4 * length text + 7) .&. complement 7

-- | Writes the slots of some arguments and, after them, what they point to. Returns the end.
writeAll :: Ptr Slot -> [Arg] -> IO (Ptr Slot)
writeAll start arguments = go start (slotAt start (length arguments)) arguments
  where
    go !_ !spare [] = pure spare
    go !slot !spare (argument : rest) = write slot spare argument >>= \left -> go (slotAt slot 1) left rest

write :: Ptr Slot -> Ptr Slot -> Arg -> IO (Ptr Slot)
write !slot !spare argument = case argument of
  None -> plain TagNone (0 :: Int)
  Bool flag -> plain TagBool (fromEnum flag)
  Int number -> plain TagInt number
  Double number -> plain TagFloat number
  Scalar (BoolScalar flag) -> plain TagBool (fromEnum flag)
  Scalar (IntScalar number) -> plain TagInt number
  Scalar (FloatScalar number) -> plain TagFloat number
  Scalar (ComplexScalar (real :+ imaginary)) -> spare <$ fill TagComplex real imaginary
  Enum member -> plain TagInt (enumValue member)
  Tensor tensor -> plain TagHandle (handleOf (toReference tensor))
  Object object -> plain TagHandle (handleOf (toReference object))
  Device device -> spare <$ fill TagDevice (enumValue (deviceType device)) (fromMaybe (-1) (deviceIndex device))
  Bytes (Buffer pointer size) -> spare <$ fill TagBytes pointer size
  String text -> do
    let bytes = Utf8.encode text
    pokeArray (castPtr spare) bytes
    fill TagString spare (length bytes)
    pure $! spare `plusPtr` stringRoom text
  Ints numbers -> do
    zipWithM_ (pokeWord spare) [0 ..] numbers
    fill TagInts spare (length numbers)
    pure $! spare `plusPtr` (8 * length numbers)
  Value value -> write slot spare (fromValue value)
  Maybe convert value -> write slot spare (maybe None convert value)
  List convert items -> write slot spare (Items TagList (map convert items))
  Items tag items -> fill tag spare (length items) >> writeAll spare items
  where
    plain :: Storable a => Int64 -> a -> IO (Ptr Slot)
    plain tag payload = spare <$ fill tag payload (0 :: Int)
    fill :: (Storable a, Storable b) => Int64 -> a -> b -> IO ()
    fill tag first second = pokeWord slot 0 tag >> pokeWord slot 1 first >> pokeWord slot 2 second
    {-# INLINE plain #-}
    {-# INLINE fill #-}
