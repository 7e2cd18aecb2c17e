-- | Arguments and results that other bindings got wrong, and data to and from the host.
module Values (cases) where

import Check
import Control.Exception (ArithException (Overflow), evaluate, try)
import Control.Monad (forM_)
import qualified Data.ByteString as Bytes
import Data.Complex (Complex (..))
import Data.Int (Int16, Int32, Int64, Int8)
import Data.Word (Word16, Word32, Word64, Word8)
import Foreign.Marshal (allocaArray, peekArray, withArrayLen)
import qualified Torch as T
import Torch.Internal (describeAt)
import qualified Torch.NN as NN
import Torch.Notation
import qualified Torch.Private as Private

cases :: [Case]
cases =
  [ ("omitted is not None", omittedIsNotNone),
    ("None is not empty", noneIsNotEmpty),
    ("the width of a scalar", scalarWidth),
    ("the kind of a scalar", scalarKind),
    ("arithmetic on scalars", scalarArithmetic),
    ("integers above the signed range", wideIntegers),
    ("undefined results", undefinedResults),
    ("escapes in a default", escapedDefaults),
    ("lists of tensors", tensorLists),
    ("slices", slices),
    ("mixed indices", mixedIndices),
    ("lists as indices", listIndices),
    ("assignment", assignment),
    ("infix operators", infixOperators),
    ("host copies are logical", logicalCopies),
    ("every element type", elementTypes),
    ("bytes and pointers", bytesAndPointers),
    ("printing", printing)
  ]

omittedIsNotNone, noneIsNotEmpty :: IO ()
omittedIsNotNone = do
  T.randint 5 [2] >>= T.dtype `is` T.Int64
  T.randintWith T.randintOptions {T.randintDtype = Nothing} 5 [2] >>= T.dtype `is` T.Float32
noneIsNotEmpty = do
  grid >>= T.anyDimsWith T.anyDimsOptions {T.anyDimsDim = Nothing} `hasShape` []
  grid >>= T.anyDimsWith T.anyDimsOptions {T.anyDimsDim = Just []} `hasShape` [2, 3]

scalarWidth :: IO ()
scalarWidth = do
  total <- ints [0] >>= (`T.addScalar` 9007199254740993)
  T.itemAs total `is` (9007199254740993 :: Int)
  T.item total `is` T.IntScalar 9007199254740993

scalarKind :: IO ()
scalarKind =
  forM_ [(1, T.Int64), (1.0, T.Float32), (T.BoolScalar True, T.Bool), (T.ComplexScalar (0 :+ 1), T.Complex64)] $
    \(scalar, dtype) -> do
      tensor <- T.full [1] scalar
      T.dtype tensor `is` dtype
      T.item tensor `is` scalar

scalarArithmetic :: IO ()
scalarArithmetic = do
  pure [2 * 3 - 1, 1 + 0.5, 1 / 2, abs (-2)] `is` [T.IntScalar 5, T.FloatScalar 1.5, T.FloatScalar 0.5, T.IntScalar 2]
  pure (2 * T.ComplexScalar (0 :+ 1)) `is` T.ComplexScalar (0 :+ 2)
  try (evaluate (T.IntScalar maxBound + 1)) `is` Left Overflow

wideIntegers :: IO ()
wideIntegers = do
  let most = maxBound :: Word64
  x <- T.fullWith T.fullOptions {T.fullDtype = Just T.Uint64} [1] 18446744073709551615
  pure x `hasElements` [most]
  T.item x `is` T.UnsignedScalar most
  [T.UnsignedValue untyped] <- T.callOperator "aten::item" [T.TensorValue x]
  pure untyped `is` most
  T.setItemScalar x [T.At 0] (fromIntegral most - 1)
  pure x `hasElements` [most - 1]
  T.vector [1 :: Double] >>= (.* fromIntegral most) `hasElements` [2 ^ (64 :: Int) :: Double]
  pure (-9223372036854775808) `is` T.IntScalar minBound
  forM_ [2 ^ (64 :: Int), -(2 ^ (63 :: Int)) - 1 :: Integer] $ \beyond -> do
    try (() <$ T.full [1] (fromInteger beyond)) `is` Left Overflow
    try (() <$ x .+ fromInteger beyond) `is` Left Overflow

listIndices :: IO ()
listIndices = do
  x <- grid
  T.getItem x [T.All, T.ByBools [True, False, True]] `hasElements` [0, 2, 3, 5 :: Int]
  T.getItem x [T.At 1, T.ByLists [T.Indices [2, 0], T.Indices [1, 1]]] `hasShape` [2, 2]
  T.getItem x [T.At 1, T.ByLists [T.Indices [2, 0], T.Indices [1, 1]]] `hasElements` [5, 3, 4, 4 :: Int]
  T.setItemScalar x [T.ByLists (map T.ByBools [[True, False, False], [False, False, True]]), T.Ellipsis] 9
  pure x `hasElements` [9, 1, 2, 3, 4, 9 :: Int]
  failsIn "getItem" (T.getItem x [T.At 0, T.ByLists [T.Indices [0], T.Indices [0, 1]]])
  failsIn "getItem" (T.getItem x [T.At 0, T.ByLists [T.NewAxis]])

undefinedResults :: IO ()
undefinedResults = do
  x <- T.ones [1, 1, 1, 1]
  (input, weight, bias) <-
    T.convolutionBackward x x x Nothing [1, 1] [0, 0] [1, 1] False [0, 0] 1 [True, False, False]
  pure (map T.isAbsent [input, weight, bias]) `is` [False, True, True]
  fails T.KindHandle (T.relu weight)
  T.conv2dWith T.conv2dOptions {T.conv2dBias = Just bias} x x `hasElements` [1 :: Float]
  mapM_ (\tensor -> T.keep tensor >>= T.unscope >>= T.free) [weight, bias]
  fails T.KindHandle (T.getItem x [T.ByTensor weight])
  describeAt 0 weight `is` "<absent tensor>"

escapedDefaults :: IO ()
escapedDefaults = pure (Private.testStringDefaultB Private.testStringDefaultOptions) `is` "\"'\\"

tensorLists :: IO ()
tensorLists = do
  pieces <- ints [0 .. 4999] >>= (`T.split` 1)
  Private.foreachAddInPlace pieces pieces
  T.cat pieces `hasElements` [0, 2 .. 9998 :: Int]

slices :: IO ()
slices = do
  x <- T.arange 5
  T.getItem x [T.Slice (Just 0) Nothing 4] `hasElements` [0, 4 :: Int]
  T.getItem x [T.Slice Nothing (Just (-3)) 1] `hasElements` [0, 1 :: Int]
  T.getItem x [T.At (-1)] `hasElements` [4 :: Int]

mixedIndices :: IO ()
mixedIndices = do
  (x, i) <- (,) <$> T.zeros [2, 3, 4, 5] <*> ints [0, 1, 2]
  T.getItem x [T.At 0, T.At 1, T.ByTensor i, T.ByTensor i] `hasShape` [3]
  T.getItem x [T.NewAxis, T.All, T.Ellipsis, T.Indices [0, 4]] `hasShape` [1, 2, 3, 4, 2]
  T.getItem x [T.ByBool False] `hasShape` [0, 2, 3, 4, 5]

assignment :: IO ()
assignment = do
  x <- grid
  T.setItemScalar x [T.At 0] 9
  ints [7, 8] >>= T.setItem x [T.All, T.At 2]
  pure x `hasElements` [9, 9, 7, 3, 4, 8 :: Int]

infixOperators :: IO ()
infixOperators = do
  (x, two) <- (,) <$> floats [3, 4] <*> pure (2 :: Int)
  x .+ x .* x .- x ./ fromIntegral two `hasElements` [10.5, 18 :: Float]
  fromIntegral two .** x .% 5.0 `hasElements` [3, 1 :: Float]
  scalarOperand (T.FloatScalar 30) .- x .@ x `hasElements` [5 :: Float]

logicalCopies :: IO ()
logicalCopies = do
  grid >>= T.t `hasElements` [0, 3, 1, 4, 2, 5 :: Int]
  ints [1, 2] >>= (`T.expand` [2, 2]) `hasElements` [1, 2, 1, 2 :: Int]
  T.fromList [] [7 :: Double] `hasElements` [7 :: Double]
  T.zeros [0, 3] `hasElements` ([] :: [Float])
  T.vector [1 :+ 2 :: Complex Float] >>= T.conj `hasElements` [1 :+ (-2) :: Complex Float]

elementTypes :: IO ()
elementTypes = do
  check T.Bool [False, True]
  check T.Int8 [0, 1 :: Int8]
  check T.Int16 [0, 1 :: Int16]
  check T.Int32 [0, 1 :: Int32]
  check T.Int64 [0, 1 :: Int64]
  check T.Uint8 [0, 1 :: Word8]
  check T.Uint16 [0, 1 :: Word16]
  check T.Uint32 [0, 1 :: Word32]
  check T.Uint64 [0, 1 :: Word64]
  check T.Float16 (map T.Float16Bits [0, 0x3C00])
  check T.Bfloat16 (map T.Bfloat16Bits [0, 0x3F80])
  check T.Float32 [0, 1 :: Float]
  check T.Float64 [0, 1 :: Double]
  check T.Complex64 [0, 1 :: Complex Float]
  check T.Complex128 [0, 1 :: Complex Double]
  where
    check :: (T.Element a, Eq a, Show a) => T.ScalarType -> [a] -> IO ()
    check dtype zeroAndOne = do
      T.vector zeroAndOne >>= T.dtype `is` dtype
      T.vector zeroAndOne >>= (`T.toDtype` T.Complex128) `hasElements` [0, 1 :: Complex Double]
      floats [0, 1] >>= (`T.toDtype` dtype) `hasElements` zeroAndOne

bytesAndPointers :: IO ()
bytesAndPointers = do
  x <- T.fromByteString T.Int16 [2, 2] (Bytes.pack [1, 0, 2, 0, 3, 0, 4, 1])
  pure x `hasElements` [1, 2, 3, 260 :: Int16]
  T.t x >>= T.toByteString `is` Bytes.pack [1, 0, 3, 0, 2, 0, 4, 1]
  T.zeros [0] >>= T.toByteString `is` Bytes.empty
  y <- withArrayLen [1, 2, 3 :: Double] (\count pointer -> T.fromPtr [3] pointer count)
  allocaArray 4 (\pointer -> T.copyToPtr y pointer 4 >> peekArray 3 pointer) `is` [1, 2, 3 :: Double]

printing :: IO ()
printing = do
  x <- grid
  let text = "tensor([[0, 1, 2],\n        [3, 4, 5]])"
  T.toText x `is` text
  let values = T.DictValue [(T.IntValue (-1), T.ListValue [T.TensorValue x, T.NoneValue])]
      around inner = "DictValue [(IntValue (-1),ListValue [TensorValue " ++ inner ++ ",NoneValue])]"
  pure (show values) `is` around "<tensor>"
  describeAt 0 values `is` around text
  describeAt 0 (Just [("x", x)]) `is` "Just [(\"x\"," ++ text ++ ")]"
  NN.linear 3 4 >>= describeAt 0 `is` "Linear(in_features=3, out_features=4, bias=True)"
  T.free x >> failsSaying T.KindHandle "freed" (T.print x)
