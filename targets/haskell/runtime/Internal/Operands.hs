{-# LANGUAGE DataKinds #-}
{-# LANGUAGE FlexibleInstances #-}
{-# LANGUAGE TypeFamilies #-}
{-# LANGUAGE TypeOperators #-}
{-# OPTIONS_GHC -Wno-orphans #-}

-- | What may stand beside the operators of "Torch.Notation", and what they give. No action is an operand,
-- since a name for one would run it again wherever the name stood.
module Torch.Internal.Operands (Operand (Number, Formula), Formula, Evaluable (..), Outcome (..), scalarOperand, binary) where

import Control.Exception (throwIO)
import Torch.Internal.Dynamic (Value (..), scalarValue)
import Torch.Internal.Enums (ErrorKind (..))
import Torch.Internal.Error (naming, refusal)
import Torch.Internal.Objects (Form (..), Operand, Tensor)
import Torch.Internal.Primitives (arithmetic, arithmeticNegate)
import Torch.Internal.Values

data instance Operand 'Pending = Number Scalar | Formula (IO Tensor)

-- | A number, or operators on tensors and numbers. It only reads its tensors, and does so when it runs.
type Formula = Operand 'Pending

-- | A number that is no literal, as an operand.
scalarOperand :: Scalar -> Formula
scalarOperand = Number

-- | Both kinds of 'Operand'.
class Evaluable form where
  -- | Runs it if it is a formula, and gives it as an argument.
  evaluated :: Operand form -> IO Value

instance Evaluable 'Stored where evaluated = pure . TensorValue

instance Evaluable 'Pending where
  evaluated (Number scalar) = pure (scalarValue scalar)
  evaluated (Formula action) = TensorValue <$> action

-- | What an operator gives: a @Formula@ as the operand of another, and otherwise an action.
class Outcome a where
  -- | Takes an action that only reads.
  outcome :: IO Tensor -> a

instance a ~ Tensor => Outcome (IO a) where outcome = id

instance form ~ 'Pending => Outcome (Operand form) where outcome = Formula

-- | The left side runs first.
binary ::
  (Evaluable a, Evaluable b, Outcome r) => String -> (Value -> Value -> IO Tensor) -> Operand a -> Operand b -> r
binary name apply left right = outcome $ do
  arguments <- (,) <$> evaluated left <*> evaluated right
  naming name (uncurry apply arguments)

instance form ~ 'Pending => Num (Operand form) where
  fromInteger = Number . fromInteger
  (+) = combined "+" (+)
  (-) = combined "-" (-)
  (*) = combined "*" (*)
  negate (Number scalar) = Number (negate scalar)
  negate (Formula action) = Formula (action >>= naming "negate" . arithmeticNegate)
  abs = ofNumber "abs" abs
  signum = ofNumber "sign" signum

instance form ~ 'Pending => Fractional (Operand form) where
  fromRational = Number . fromRational
  (/) = combined "/" (/)

combined :: String -> (Scalar -> Scalar -> Scalar) -> Formula -> Formula -> Formula
combined _ onNumbers (Number left) (Number right) = Number (onNumbers left right)
combined symbol _ left right = binary symbol (arithmetic symbol) left right

ofNumber :: String -> (Scalar -> Scalar) -> Formula -> Formula
ofNumber _ change (Number scalar) = Number (change scalar)
ofNumber name _ _ = Formula . throwIO . refusal KindType $ "run the formula, and give its tensor to Torch." ++ name
