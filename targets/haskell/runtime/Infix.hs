-- | Python's arithmetic operators, to import unqualified. An operand is a tensor, a number of a known
-- type, or an action that makes a tensor, so they chain:
--
-- > y <- x .@ w .+ b .* (0.5 :: Double)
--
-- "Torch.Notation" has the same operators for bare literals, and comparisons.
module Torch.Infix (Operand, (.+), (.-), (.*), (./), (.%), (.**), (.@)) where

import Torch.Internal.Error (naming)
import Torch.Internal.Objects (Tensor)
import Torch.Internal.Operands (Operand (..))
import Torch.Internal.Primitives (arithmetic)

infixl 6 .+, .-

infixl 7 .*, ./, .%, .@

infixr 8 .**

-- | Adds, element by element.
(.+) :: (Operand a, Operand b) => a -> b -> IO Tensor
(.+) = apply "+"

-- | Subtracts, element by element.
(.-) :: (Operand a, Operand b) => a -> b -> IO Tensor
(.-) = apply "-"

-- | Multiplies, element by element.
(.*) :: (Operand a, Operand b) => a -> b -> IO Tensor
(.*) = apply "*"

-- | Divides, element by element. Integers give floats.
(./) :: (Operand a, Operand b) => a -> b -> IO Tensor
(./) = apply "/"

-- | Takes remainders, which have the divisor's sign.
(.%) :: (Operand a, Operand b) => a -> b -> IO Tensor
(.%) = apply "%"

-- | Raises to a power, element by element.
(.**) :: (Operand a, Operand b) => a -> b -> IO Tensor
(.**) = apply "**"

-- | Multiplies as matrices.
(.@) :: (Operand a, Operand b) => a -> b -> IO Tensor
(.@) = apply "@"

apply :: (Operand a, Operand b) => String -> a -> b -> IO Tensor
apply symbol left right = do
  x <- operand left
  y <- operand right
  naming ("(." ++ symbol ++ ")") (arithmetic symbol x y)
