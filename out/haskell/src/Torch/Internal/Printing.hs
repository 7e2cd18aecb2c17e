{-# LANGUAGE StandaloneDeriving #-}
{-# OPTIONS_GHC -Wno-orphans #-}

-- | 'Show' for objects. It takes a call to the shim, which needs their types first: hence orphans.
module Torch.Internal.Printing () where

import Control.Exception (catch)
import System.IO.Unsafe (unsafePerformIO)
import Torch.Internal.Error (TorchError (..))
import Torch.Internal.Objects
import Torch.Internal.Values (Value (..))
import Torch.Runtime (toText)

-- | Shows the tensor as it is when the text is needed. 'toText' does so at a known time.
instance Show Tensor where
  show tensor
    | isAbsent tensor = "<absent tensor>"
    | otherwise = unsafePerformIO (toText tensor `catch` \failure -> pure ("<" ++ errorMessage failure ++ ">"))

instance Show Generator where show _ = "<generator>"

instance Show Storage where show _ = "<storage>"

instance Show Stream where show _ = "<stream>"

deriving instance Show Value
