{-# OPTIONS_HADDOCK not-home #-}

-- | The methods that other modules' classes hide, so that their instances' documentation has something
-- to link to. A program needs none of them, and any release may change them.
module Torch.Internal
  ( Object (..),
    Reference,
    Element (..),
    Nested (..),
    Nesting,
    AsTensor (..),
    AsOperand (..),
    Operands (..),
  )
where

import Torch.Internal.Element
import Torch.Internal.Objects
import Torch.Internal.Operands
