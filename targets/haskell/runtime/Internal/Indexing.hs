-- | Python's brackets, through libtorch's own indexing.
module Torch.Internal.Indexing (Index (..), getItem, setItem, setItemScalar) where

import Torch.Internal.Error (naming)
import Torch.Internal.Objects (Tensor)
import Torch.Internal.Primitives (indexGet, indexSet)
import Torch.Internal.Values

-- | One of the things between the brackets.
data Index
  = -- | @x[i]@; a negative one counts from the end.
    At Int
  | -- | @x[:]@
    All
  | -- | @x[start:stop:step]@
    Slice (Maybe Int) (Maybe Int) Int
  | -- | @x[None]@
    NewAxis
  | -- | @x[...]@
    Ellipsis
  | -- | @x[[i, j]]@
    Indices [Int]
  | -- | A tensor of places, or a mask.
    ByTensor Tensor
  | -- | @x[True]@
    ByBool Bool
  | -- | @x[[True, False]]@
    ByBools [Bool]
  | -- | @x[[[i, j], [k, l]]]@ is @ByLists [Indices [i, j], Indices [k, l]]@.
    ByLists [Index]

-- So that a match that was written before the last two came stays free of warnings.
{-# COMPLETE At, All, Slice, NewAxis, Ellipsis, Indices, ByTensor, ByBool #-}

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
