{-# OPTIONS_HADDOCK not-home #-}

-- | The methods that other modules' classes hide, so that their instances' documentation has something
-- to link to. A program needs none of them, and any release may change them.
module Torch.Internal
  ( Object (..),
    Reference,
    Element (..),
    Nested (..),
    Nesting,
    Operand (..),
    Evaluable (..),
    Outcome (..),
    Printable (..),
    GenericParameters (..),
  )
where

import Torch.Internal.Element
import Torch.Internal.Objects
import Torch.Internal.Operands
import Torch.Internal.Parameters (GenericParameters (..))
import Torch.Internal.Printing
