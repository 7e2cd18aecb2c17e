{-# LANGUAGE FlexibleContexts #-}
{-# LANGUAGE MonoLocalBinds #-}

-- | Python's arithmetic, comparisons and brackets, to import unqualified.
-- An operand is a tensor, an action that makes one, or a number, so they chain:
--
-- > positive <- x .@ w .+ 0.5 .* b .> 0
--
-- A literal needs no type, because an operand whose type is unknown counts as a 'Torch.Scalar' if the
-- other may be a tensor. So a function such as @plus x y = x .+ y@ needs a signature.
module Torch.Notation
  ( -- * Arithmetic
    (.+),
    (.-),
    (.*),
    (./),
    (.%),
    (.**),
    (.@),

    -- * Comparisons
    (.==),
    (./=),
    (.<),
    (.<=),
    (.>),
    (.>=),

    -- * Indexing
    (.!),

    -- * Operands
    Operands,
    AsTensor,
    AsOperand,
  )
where

import Torch.Internal.Error (naming)
import Torch.Internal.Indexing (Index, getItem)
import Torch.Internal.Objects (Tensor)
import Torch.Internal.Operands
import Torch.Internal.Primitives (arithmetic, compare)
import Torch.Internal.Values (Value)
import Prelude hiding (compare)

apply :: Operands a b => (String -> Value -> Value -> IO Tensor) -> String -> a -> b -> IO Tensor
apply function symbol left right = operands left right >>= naming name . uncurry (function symbol)
  where
    name = if symbol == "!=" then "(./=)" else "(." ++ symbol ++ ")"

infix 4 .==, ./=, .<, .<=, .>, .>=

infixl 6 .+, .-

infixl 7 .*, ./, .%, .@

infixr 8 .**

infixl 9 .!

-- | Adds, element by element.
(.+) :: Operands a b => a -> b -> IO Tensor
(.+) = apply arithmetic "+"

-- | Subtracts, element by element.
(.-) :: Operands a b => a -> b -> IO Tensor
(.-) = apply arithmetic "-"

-- | Multiplies, element by element.
(.*) :: Operands a b => a -> b -> IO Tensor
(.*) = apply arithmetic "*"

-- | Divides, element by element. Integers give floats.
(./) :: Operands a b => a -> b -> IO Tensor
(./) = apply arithmetic "/"

-- | Takes remainders, which have the divisor's sign.
(.%) :: Operands a b => a -> b -> IO Tensor
(.%) = apply arithmetic "%"

-- | Raises to a power, element by element.
(.**) :: Operands a b => a -> b -> IO Tensor
(.**) = apply arithmetic "**"

-- | Multiplies as matrices.
(.@) :: (AsTensor a, AsTensor b) => a -> b -> IO Tensor
left .@ right = apply arithmetic "@" (asTensor left) (asTensor right)

-- | Gives a mask of where the sides are equal.
(.==) :: Operands a b => a -> b -> IO Tensor
(.==) = apply compare "=="

-- | Gives a mask of where the sides differ.
(./=) :: Operands a b => a -> b -> IO Tensor
(./=) = apply compare "!="

-- | Gives a mask of where the left side is less.
(.<) :: Operands a b => a -> b -> IO Tensor
(.<) = apply compare "<"

-- | Gives a mask of where the left side is less or equal.
(.<=) :: Operands a b => a -> b -> IO Tensor
(.<=) = apply compare "<="

-- | Gives a mask of where the left side is greater.
(.>) :: Operands a b => a -> b -> IO Tensor
(.>) = apply compare ">"

-- | Gives a mask of where the left side is greater or equal.
(.>=) :: Operands a b => a -> b -> IO Tensor
(.>=) = apply compare ">="

-- | Indexes: @x .! [All, At 0]@ is Python's @x[:, 0]@.
(.!) :: AsTensor a => a -> [Index] -> IO Tensor
source .! indices = asTensor source >>= \whole -> naming "(.!)" (getItem whole indices)
