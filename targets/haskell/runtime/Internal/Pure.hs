{-# LANGUAGE ScopedTypeVariables #-}

-- | The tensor of "Torch.Pure". Nothing can write to it, no scope owns it, and no mode reaches the
-- operators that make it, so it does not matter when or on which thread a value is computed.
module Torch.Internal.Pure
  ( Tensor (..),
    held,
    purely,
    mapping,
    operate,
    elementary,
    lacking,
    tensor,
    toLists,
    toList,
    itemAs,
    toDouble,
    toInt,
    (!),
    freeze,
    thaw,
  )
where

import Control.Concurrent (myThreadId, throwTo)
import Control.Exception (SomeException, evaluate, throw, try)
import System.IO.Unsafe (unsafePerformIO)
import Torch.Internal.Context (unscope, withoutModes)
import Torch.Internal.Dynamic (Value (..), scalarValue)
import Torch.Internal.Element (Element, Nested)
import Torch.Internal.Enums (ErrorKind (..))
import Torch.Internal.Error (naming, refusal)
import qualified Torch.Internal.Host as IO
import Torch.Internal.Indexing (Index (..), getItem)
import qualified Torch.Internal.Lists as IO
import qualified Torch.Internal.Objects as IO
import Torch.Internal.Primitives
  (arithmetic, fixNumerics, fromNumbers, isolatedCopy, onlyInteger, onlyReal)
import Torch.Internal.Values
import qualified Torch.Runtime as IO

-- | An immutable array of numbers. A literal counts as a number does in Python, so @2 * x@ has the dtype of @x@.
data Tensor = Held !IO.Tensor | Number !Scalar

instance Show Tensor where show = purely id . IO.toText . held

-- | The caller must not let anything write to it or release it.
held :: Tensor -> IO.Tensor
held (Held handle) = handle
held (Number scalar) = purely id (fromNumbers [scalar] [])

-- | Converts the result of an action that has no effect.
purely :: (a -> b) -> IO a -> b
purely convert action = convert (unsafePerformIO (resumable (withoutModes (evaluate numericsAreFixed >> action))))
{-# NOINLINE purely #-}

-- | Thrown in the ordinary way, a timeout would become the value for good. This way leaves the work to
-- whoever needs the value next.
resumable :: IO a -> IO a
resumable action = try action >>= either suspend pure
  where
    suspend (problem :: SomeException) = myThreadId >>= (`throwTo` problem) >> resumable action

numericsAreFixed :: ()
numericsAreFixed = unsafePerformIO (resumable fixNumerics)
{-# NOINLINE numericsAreFixed #-}

-- | 'fmap', for the modules of operators, which do not import the Prelude's names.
mapping :: Functor f => (a -> b) -> f a -> f b
mapping = fmap

-- | One of Python's operators. Two numbers give a number.
operate :: String -> (Scalar -> Scalar -> Scalar) -> Tensor -> Tensor -> Tensor
operate _ onNumbers (Number left) (Number right) = Number (onNumbers left right)
operate symbol _ left right = purely Held (naming symbol (arithmetic symbol (operand left) (operand right)))
  where
    operand (Held handle) = TensorValue handle
    operand (Number scalar) = scalarValue scalar

-- | A function of one element at a time.
elementary :: (Scalar -> Scalar) -> (IO.Tensor -> IO IO.Tensor) -> Tensor -> Tensor
elementary onNumber _ (Number scalar) = Number (onNumber scalar)
elementary _ onTensor (Held handle) = purely Held (onTensor handle)

-- | Stands for an operator that a subset has left out.
lacking :: String -> a
lacking name = throw (refusal KindNotImplemented ("this package was generated without the operator " ++ name))

-- | Makes a tensor from a number, or from lists nested to any depth: @tensor [[1, 2], [3, 4 :: Float]]@.
tensor :: Nested a => a -> Tensor
tensor = purely Held . IO.tensor

-- | Reads it as lists, one inside another for each dimension. The type of the elements must be the tensor's.
toLists :: Nested a => Tensor -> [a]
toLists = purely id . IO.toLists . held

-- | Reads its elements in row-major order. Their type must be the tensor's.
toList :: Element a => Tensor -> [a]
toList = purely id . IO.toList . held

-- | Reads its only element, whose type must be the tensor's.
itemAs :: Element a => Tensor -> a
itemAs = purely id . IO.itemAs . held

-- | Reads its only element, whatever its real dtype.
toDouble :: Tensor -> Double
toDouble = purely id . naming "toDouble" . onlyReal . held

-- | Reads its only element, and drops a fraction.
toInt :: Tensor -> Int
toInt = purely id . naming "toInt" . onlyInteger . held

infixl 9 !

-- | Indexes: @x ! [All, At 0]@ is Python's @x[:, 0]@. 'ByTensor' holds a tensor that can change, so it is
-- refused: use the operator @index@.
(!) :: Tensor -> [Index] -> Tensor
source ! indices
  | any canChange indices = throw (refusal KindType "a pure tensor is indexed by another with `index`, not ByTensor")
  | otherwise = purely Held (naming "(!)" (getItem (held source) indices))
  where
    canChange (ByTensor _) = True
    canChange (ByLists lists) = any canChange lists
    canChange _ = False

-- | Copies a tensor of 'IO' as it is now. The copy has no graph.
freeze :: IO.Tensor -> IO Tensor
freeze source = Held <$> (naming "freeze" (isolatedCopy source) >>= unscope)

-- | Copies a tensor into 'IO', where it belongs to the current scope.
thaw :: Tensor -> IO IO.Tensor
thaw = naming "thaw" . isolatedCopy . held
