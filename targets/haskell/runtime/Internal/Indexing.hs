{-# LANGUAGE PatternSynonyms #-}

-- | Python's brackets, through libtorch's own indexing.
module Torch.Internal.Indexing (Index (.., From, UpTo, Between), getItem, setItem, setItemScalar) where

import Torch.Internal.Dynamic (Value (..), scalarValue)
import Torch.Internal.Error (naming)
import Torch.Internal.Objects (Tensor)
import Torch.Internal.Primitives (indexGet, indexSet)
import Torch.Internal.Values

-- | One of the things between the brackets.
data Index
  = -- | One place, @x[i]@. A negative one counts from the end.
    At Int
  | -- | A whole dimension, @x[:]@.
    All
  | -- | Places at even steps, @x[start:stop:step]@.
    Slice (Maybe Int) (Maybe Int) Int
  | -- | A new dimension of size one, @x[None]@.
    NewAxis
  | -- | All the dimensions that the other indices leave, @x[...]@.
    Ellipsis
  | -- | Places in any order, @x[[i, j]]@.
    Indices [Int]
  | -- | A tensor of places, or a mask.
    ByTensor Tensor
  | -- | A new dimension of size one or zero, @x[True]@.
    ByBool Bool
  | -- | The places that are marked, @x[[True, False]]@.
    ByBools [Bool]
  | -- | @x[[[i, j], [k, l]]]@ is @ByLists [Indices [i, j], Indices [k, l]]@.
    ByLists [Index]

-- | From a place to the end, @x[start:]@.
pattern From :: Int -> Index
pattern From start = Slice (Just start) Nothing 1

-- | All before a place, @x[:stop]@.
pattern UpTo :: Int -> Index
pattern UpTo stop = Slice Nothing (Just stop) 1

-- | From one place up to another, @x[start:stop]@.
pattern Between :: Int -> Int -> Index
pattern Between start stop = Slice (Just start) (Just stop) 1

toValue :: Index -> Value
toValue index = case index of
  ByBools flags -> ListValue (map BoolValue flags)
  ByLists lists -> ListValue (map toValue lists)
  At place -> IntValue place
  All -> toValue (Slice Nothing Nothing 1)
  Slice start stop step -> TupleValue (map (maybe NoneValue IntValue) [start, stop, Just step])
  NewAxis -> NoneValue
  Ellipsis -> StringValue "..."
  Indices places -> ListValue (map IntValue places)
  ByTensor tensor -> TensorValue tensor
  ByBool flag -> BoolValue flag

-- | Python's @tensor[indices]@.
getItem :: Tensor -> [Index] -> IO Tensor
getItem tensor = naming "getItem" . indexGet tensor . map toValue

-- | Python's @tensor[indices] = value@.
setItem :: Tensor -> [Index] -> Tensor -> IO ()
setItem tensor indices = naming "setItem" . indexSet tensor (map toValue indices) . TensorValue

-- | Python's @tensor[indices] = number@.
setItemScalar :: Tensor -> [Index] -> Scalar -> IO ()
setItemScalar tensor indices = naming "setItemScalar" . indexSet tensor (map toValue indices) . scalarValue
