-- | The plain values that operators take and return.
module Torch.Internal.Values (Scalar (..), inexactly, Device (..), cpu, cuda, mps, xpu) where

import Control.Exception (ArithException (Overflow), throw)
import Data.Bits (Bits, toIntegralSized)
import Data.Complex (Complex (..), magnitude, realPart)
import Data.Maybe (fromMaybe)
import Data.Word (Word64)
import Torch.Internal.Enums (DeviceType (..))

-- | A number that knows its kind, which can decide the type of a result. The literal @1@ is an
-- 'IntScalar' and @1.0@ is a 'FloatScalar'. Arithmetic widens as Python's does, but throws
-- 'Overflow' for an integer beyond 64 bits, which must be signed unless an operand is not.
data Scalar
  = -- | Python's @True@ or @False@.
    BoolScalar !Bool
  | -- | An integer, as a literal with no decimal point is.
    IntScalar !Int
  | -- | A real number, as a literal with a decimal point is.
    FloatScalar !Double
  | -- | A complex number.
    ComplexScalar !(Complex Double)
  | -- | A literal or a result is this only if it is too large for 'IntScalar'.
    UnsignedScalar !Word64
  deriving (Eq, Show)

instance Num Scalar where
  fromInteger n
    | n <= toInteger (maxBound :: Int) = IntScalar (exactly n)
    | otherwise = UnsignedScalar (exactly n)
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

exactly :: (Integral a, Bits a) => Integer -> a
exactly = fromMaybe (throw Overflow) . toIntegralSized

widening ::
  (Integer -> Integer -> Integer) ->
  (Double -> Double -> Double) ->
  (Complex Double -> Complex Double -> Complex Double) ->
  (Scalar -> Scalar -> Scalar)
widening onIntegers onFloats onComplex x y = case (integer x, integer y) of
  (Just m, Just n)
    | any isUnsigned [x, y] -> fromInteger (onIntegers m n)
    | otherwise -> IntScalar (exactly (onIntegers m n))
  _ -> inexactly onFloats onComplex x y
  where
    isUnsigned (UnsignedScalar _) = True
    isUnsigned _ = False
    integer (UnsignedScalar n) = Just (toInteger n)
    integer (BoolScalar flag) = Just (if flag then 1 else 0)
    integer (IntScalar n) = Just (toInteger n)
    integer _ = Nothing

inexactly ::
  (Double -> Double -> Double) ->
  (Complex Double -> Complex Double -> Complex Double) ->
  (Scalar -> Scalar -> Scalar)
inexactly onFloats onComplex x y = case (x, y) of
  (ComplexScalar z, _) -> ComplexScalar (onComplex z (toComplex y))
  (_, ComplexScalar z) -> ComplexScalar (onComplex (toComplex x) z)
  _ -> FloatScalar (onFloats (realPart (toComplex x)) (realPart (toComplex y)))

toComplex :: Scalar -> Complex Double
toComplex (UnsignedScalar n) = fromIntegral n
toComplex (BoolScalar flag) = if flag then 1 else 0
toComplex (IntScalar n) = fromIntegral n
toComplex (FloatScalar r) = r :+ 0
toComplex (ComplexScalar z) = z

-- | Where a tensor is.
data Device
  = -- | One device of a type, such as the second GPU.
    Device
    { -- | The kind of hardware.
      deviceType :: !DeviceType,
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
