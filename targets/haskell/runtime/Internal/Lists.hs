{-# LANGUAGE GADTs #-}
{-# LANGUAGE ScopedTypeVariables #-}

-- | Nested lists as tensors, and back. The depth of the type is the number of dimensions.
module Torch.Internal.Lists (tensor, toLists, rows) where

import Control.Exception (bracket, throwIO)
import Control.Monad (unless, when)
import Data.Complex (realPart)
import Torch.Internal.Element (Element, Nested (..), Nesting (..))
import Torch.Internal.Enums (Enumeration (..), ErrorKind (..), ScalarType (..))
import Torch.Internal.Error (naming, refusal)
import Torch.Internal.Host (fromList, toList)
import Torch.Internal.Objects (Object (free), Tensor)
import Torch.Internal.Values
import Torch.Runtime (callOperator, defaultDtype, shape)
import Torch.Value (FromValue (fromValue))

-- | Makes a tensor from a number, or from lists nested to any depth: @tensor [[1, 2], [3, 4.5]]@.
-- Elements of a known type keep it. Bare literals follow Python: they give 'Int64' if none has a
-- decimal point, and otherwise the default dtype.
tensor :: Nested a => a -> IO Tensor
tensor whole = naming "tensor" (build nesting [] [([], whole)])

-- | Takes the sizes so far, and the items at that depth with their places. Sizes and places are reversed.
build :: Nesting a -> [Int] -> [([Int], a)] -> IO Tensor
build Typed sizes items = fromList (reverse sizes) (map snd items)
build Untyped sizes items = fromScalars (reverse sizes) (map snd items)
build (ListOf inner) sizes lists = do
  let size = case lists of
        (_, first) : _ -> length first
        [] -> 0
  case [(place, length list) | (place, list) <- lists, length list /= size] of
    (place, count) : _ ->
      throwIO . refusal KindValue $
        "the list at " ++ show (reverse place) ++ " has length " ++ show count ++ ", but those before it have " ++ show size
    [] -> build inner (size : sizes) [(index : place, item) | (place, list) <- lists, (index, item) <- zip [0 ..] list]

fromScalars :: [Int] -> [Scalar] -> IO Tensor
fromScalars sizes numbers
  | not (null [() | ComplexScalar _ <- numbers]) = do
      real <- defaultDtype
      narrowed (if real == Float64 then Complex128 else Complex64) (map toComplex numbers)
  | null numbers || not (null [() | FloatScalar _ <- numbers]) =
      defaultDtype >>= (`narrowed` map (realPart . toComplex) numbers)
  | Just flags <- mapM flag numbers = fromList sizes flags
  | otherwise = mapM integer numbers >>= fromList sizes
  where
    narrowed :: Element a => ScalarType -> [a] -> IO Tensor
    narrowed dtype widest = bracket (fromList sizes widest) free $ \wide ->
      byName "aten::to.dtype" [TensorValue wide, IntValue (enumValue dtype)]
    flag (BoolScalar value) = Just value
    flag _ = Nothing
    integer (IntScalar value) = pure value
    integer (UnsignedScalar value) = throwIO (refusal KindValue (show value ++ " does not fit in Int64"))
    integer other = pure (fromEnum (other == BoolScalar True))

-- | Reads a tensor as lists, one inside another for each dimension: @toLists x :: IO [[Float]]@. The type
-- of the elements must be the tensor's, or 'Scalar', which suits any but is slow.
toLists :: forall a. Nested a => Tensor -> IO [a]
toLists source = naming "toLists" $ do
  sizes <- shape source
  let wanted = depth (nesting :: Nesting [a])
  unless (length sizes == wanted) . throwIO . refusal KindValue $
    "a tensor of shape " ++ show sizes ++ " is no list of depth " ++ show wanted
  readItems nesting sizes source

depth :: Nesting a -> Int
depth (ListOf inner) = 1 + depth inner
depth _ = 0

-- | All the items of one depth, in order. Takes their count along each dimension from there on.
readItems :: Nesting a -> [Int] -> Tensor -> IO [a]
readItems (ListOf inner) (count : size : others) source =
  chunks count size <$> readItems inner (count * size : others) source
readItems Typed _ source = toList source
readItems Untyped _ source = scalars source
readItems _ _ _ = pure []

chunks :: Int -> Int -> [a] -> [[a]]
chunks count size = take count . map (take size) . iterate (drop size)

scalars :: Tensor -> IO [Scalar]
scalars source = do
  sizes <- shape source
  if null sizes
    then pure <$> byName "aten::item" [TensorValue source]
    else concat <$> bracket (rows source) (mapM_ free) (mapM scalars)

-- | Gives a view for each index of the first dimension, as Python's @for row in tensor@ does.
rows :: Tensor -> IO [Tensor]
rows source = naming "rows" $ do
  sizes <- shape source
  when (null sizes) (throwIO (refusal KindType "a tensor with no dimensions has no rows"))
  byName "aten::unbind.int" [TensorValue source]

-- | Calls an operator that has one result. A package for a subset may lack its function.
byName :: FromValue a => String -> [Value] -> IO a
byName operator arguments = callOperator operator arguments >>= fromValue . only
  where
    only [result] = result
    only results = TupleValue results
