-- | The plain values that operators take and return.
module Torch.Internal.Values (Scalar (..), Device (..), cpu, cuda, mps, xpu, Value (..), scalarValue) where

import Control.Exception (ArithException (Overflow), throw)
import Data.Bits (toIntegralSized)
import Data.Complex (Complex (..), magnitude, realPart)
import Torch.Internal.Enums (DeviceType (..))
import Torch.Internal.Objects (Generator, Storage, Stream, Tensor)

-- | A number that knows its kind, which can decide the type of a result. The literal @1@ is an
-- 'IntScalar' and @1.0@ is a 'FloatScalar'. Arithmetic widens as Python's does, but throws
-- 'Overflow' for an integer beyond 64 bits.
data Scalar
  = BoolScalar !Bool
  | IntScalar !Int
  | FloatScalar !Double
  | ComplexScalar !(Complex Double)
  deriving (Eq, Show)

instance Num Scalar where
  fromInteger = maybe (throw Overflow) IntScalar . toIntegralSized
  (+) = widening (+) (+) (+)
  (-) = widening (-) (-) (-)
  (*) = widening (*) (*) (*)
  negate x = widening (const negate) (const negate) (const negate) x x
  signum x = widening (const signum) (const signum) (const signum) x x
  abs (ComplexScalar z) = FloatScalar (magnitude z)
  abs x = widening (const abs) (const abs) (const abs) x x

instance Fractional Scalar where
  fromRational = FloatScalar . fromRational
  x / y = inexactly (/) (/) x y

widening ::
  (Integer -> Integer -> Integer) ->
  (Double -> Double -> Double) ->
  (Complex Double -> Complex Double -> Complex Double) ->
  (Scalar -> Scalar -> Scalar)
widening onIntegers onFloats onComplex x y = case (integer x, integer y) of
  (Just m, Just n) -> fromInteger (onIntegers m n)
  _ -> inexactly onFloats onComplex x y
  where
    integer (BoolScalar flag) = Just (if flag then 1 else 0)
    integer (IntScalar n) = Just (toInteger n)
    integer _ = Nothing

inexactly ::
  (Double -> Double -> Double) ->
  (Complex Double -> Complex Double -> Complex Double) ->
  (Scalar -> Scalar -> Scalar)
inexactly onFloats onComplex x y = case (x, y) of
  (ComplexScalar z, _) -> ComplexScalar (onComplex z (complex y))
  (_, ComplexScalar z) -> ComplexScalar (onComplex (complex x) z)
  _ -> FloatScalar (onFloats (realPart (complex x)) (realPart (complex y)))
  where
    complex (BoolScalar flag) = if flag then 1 else 0
    complex (IntScalar n) = fromIntegral n
    complex (FloatScalar r) = r :+ 0
    complex (ComplexScalar z) = z

-- | Where a tensor is.
data Device = Device
  { deviceType :: !DeviceType,
    -- | 'Nothing' is the current device of that type.
    deviceIndex :: !(Maybe Int)
  }
  deriving (Eq, Ord, Show)

-- | The host.
cpu :: Device
cpu = Device DeviceCpu Nothing

-- | Apple's GPU.
mps :: Device
mps = Device DeviceMps Nothing

-- | The NVIDIA GPU with an index.
cuda :: Int -> Device
cuda = Device DeviceCuda . Just

-- | The Intel GPU with an index.
xpu :: Int -> Device
xpu = Device DeviceXpu . Just

-- | An argument or result of no fixed type, for TorchScript and for operators called by name.
data Value
  = NoneValue
  | BoolValue Bool
  | IntValue Int
  | FloatValue Double
  | ComplexValue (Complex Double)
  | StringValue String
  | DeviceValue Device
  | TensorValue Tensor
  | -- | Only as an argument.
    GeneratorValue Generator
  | -- | Only as an argument.
    StorageValue Storage
  | -- | Only as an argument.
    StreamValue Stream
  | ListValue [Value]
  | TupleValue [Value]
  | DictValue [(Value, Value)]

scalarValue :: Scalar -> Value
scalarValue (BoolScalar flag) = BoolValue flag
scalarValue (IntScalar number) = IntValue number
scalarValue (FloatScalar number) = FloatValue number
scalarValue (ComplexScalar number) = ComplexValue number
