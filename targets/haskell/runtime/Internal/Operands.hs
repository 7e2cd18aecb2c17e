{-# LANGUAGE FlexibleInstances #-}
{-# LANGUAGE GADTs #-}
{-# LANGUAGE MultiParamTypeClasses #-}
{-# LANGUAGE TypeOperators #-}
{-# LANGUAGE UndecidableInstances #-}

-- | What may stand beside the operators of "Torch.Notation".
module Torch.Internal.Operands (AsTensor (..), AsOperand (..), Operands (..)) where

import Data.Word (Word64)
import GHC.Float (float2Double)
import Torch.Internal.Dynamic (Value (..), scalarValue)
import Torch.Internal.Objects (Tensor)
import Torch.Internal.Values

-- In each class below, GHC takes the last instance for an unknown type, because the others are incoherent.
-- That settles the type, so the choice can never differ between two uses of one value.

-- | A tensor, or an action that makes one.
class AsTensor a where
  -- | Runs it if it is an action.
  asTensor :: a -> IO Tensor

instance {-# INCOHERENT #-} a ~ Tensor => AsTensor (IO a) where asTensor = id

instance a ~ Tensor => AsTensor a where asTensor = pure

-- | What may follow a tensor: another, an action that makes one, or a number.
class AsOperand a where
  -- | Runs it if it is an action, and gives it as an argument.
  asOperand :: a -> IO Value

instance {-# INCOHERENT #-} AsOperand Tensor where asOperand = pure . TensorValue

instance {-# INCOHERENT #-} a ~ Tensor => AsOperand (IO a) where asOperand = fmap TensorValue

instance {-# INCOHERENT #-} AsOperand Bool where asOperand = pure . BoolValue

instance {-# INCOHERENT #-} AsOperand Int where asOperand = pure . IntValue

instance {-# INCOHERENT #-} AsOperand Word64 where asOperand = pure . scalarValue . fromIntegral

instance {-# INCOHERENT #-} AsOperand Integer where asOperand = pure . scalarValue . fromInteger

instance {-# INCOHERENT #-} AsOperand Float where asOperand = pure . FloatValue . float2Double

instance {-# INCOHERENT #-} AsOperand Double where asOperand = pure . FloatValue

instance a ~ Scalar => AsOperand a where asOperand = pure . scalarValue

-- | The two sides of an operator, of which at least one is a tensor or makes one. The left runs first.
class Operands a b where
  -- | Gives both as arguments.
  operands :: a -> b -> IO (Value, Value)

instance {-# INCOHERENT #-} AsOperand a => Operands a Tensor where operands = both

instance {-# INCOHERENT #-} (AsOperand a, b ~ Tensor) => Operands a (IO b) where operands = both

instance (AsTensor a, AsOperand b) => Operands a b where operands = both . asTensor

both :: (AsOperand a, AsOperand b) => a -> b -> IO (Value, Value)
both left right = (,) <$> asOperand left <*> asOperand right
