{-# LANGUAGE GADTs #-}
{-# LANGUAGE ScopedTypeVariables #-}

-- | Nested lists as tensors, and back. The depth of the type is the number of dimensions.
module Torch.Internal.Lists (tensor, toLists, rows) where

import Control.Exception (bracket, throwIO)
import Control.Monad (unless)
import Torch.Internal.Element (Nested (..), Nesting (..))
import Torch.Internal.Enums (ErrorKind (..))
import Torch.Internal.Error (naming, refusal)
import Torch.Internal.Host (fromList, toList)
import Torch.Internal.Objects (Object (free), Tensor)
import Torch.Internal.Primitives (fromNumbers, nestedShape, onlyElement, rowsOf)
import Torch.Internal.Values (Scalar)
import Torch.Runtime (shape)

-- | Makes a tensor from a number, or from lists nested to any depth: @tensor [[1, 2], [3, 4.5 :: Float]]@.
-- The type of the elements gives the dtype. 'Scalar's follow Python: they give 'Torch.Int64' if none has a
-- decimal point, and otherwise the default dtype.
tensor :: forall a. Nested a => a -> IO Tensor
tensor whole = naming "tensor" $ do
  sizes <- nestedShape (lengths nesting whole) (replicate (depth (nesting :: Nesting a)) 0)
  build nesting sizes [whole]

lengths :: Nesting a -> a -> [Int]
lengths (ListOf inner) items = length items : concatMap (lengths inner) items
lengths _ _ = []

build :: Nesting a -> [Int] -> [a] -> IO Tensor
build Typed sizes items = fromList sizes items
build Untyped sizes items = fromNumbers items sizes
build (ListOf inner) sizes lists = build inner sizes (concat lists)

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
    then pure <$> onlyElement source
    else concat <$> bracket (rows source) (mapM_ free) (mapM scalars)

-- | Gives a view for each index of the first dimension, as Python's @for row in tensor@ does.
rows :: Tensor -> IO [Tensor]
rows = naming "rows" . rowsOf
