{-# LANGUAGE GADTs #-}
{-# LANGUAGE TypeOperators #-}

-- | Python's arithmetic operators, to import unqualified. An operand is a tensor, a number of a known
-- type, or an action that makes a tensor, so they chain:
--
-- > y <- x .@ w .+ b .* (0.5 :: Double)
module Torch.Infix (Operand, (.+), (.-), (.*), (./), (.%), (.**), (.@)) where

import Data.Word (Word64)
import Torch.Internal.Error (naming)
import Torch.Internal.Objects (Tensor)
import Torch.Internal.Primitives (arithmetic)
import Torch.Internal.Values

-- | A side of an operator. At least one of the two must be a tensor, or make one.
class Operand a where
  operand :: a -> IO Value

instance Operand Tensor where operand = pure . TensorValue

instance a ~ Tensor => Operand (IO a) where operand = fmap TensorValue

instance Operand Scalar where operand = pure . scalarValue

instance Operand Int where operand = pure . IntValue

instance Operand Word64 where operand = pure . scalarValue . fromIntegral

instance Operand Integer where operand = pure . scalarValue . fromInteger

instance Operand Double where operand = pure . FloatValue

infixl 6 .+, .-

infixl 7 .*, ./, .%, .@

infixr 8 .**

(.+), (.-), (.*), (./), (.%), (.**), (.@) :: (Operand a, Operand b) => a -> b -> IO Tensor
(.+) = apply "+"
(.-) = apply "-"
(.*) = apply "*"
(./) = apply "/"
(.%) = apply "%"
(.**) = apply "**"
(.@) = apply "@"

apply :: (Operand a, Operand b) => String -> a -> b -> IO Tensor
apply symbol left right = do
  x <- operand left
  y <- operand right
  naming ("(." ++ symbol ++ ")") (arithmetic symbol x y)
