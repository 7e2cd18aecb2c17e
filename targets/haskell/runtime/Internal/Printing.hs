{-# LANGUAGE StandaloneDeriving #-}
{-# OPTIONS_GHC -Wno-orphans #-}

-- | 'Show' for objects. It takes a call to the shim, which needs their types first: hence orphans.
module Torch.Internal.Printing () where

import Control.Concurrent (myThreadId, throwTo)
import Control.Exception (SomeException, fromException, try)
import System.IO.Unsafe (unsafePerformIO)
import Torch.Internal.Error (TorchError (..))
import Torch.Internal.ObjectTypes
import Torch.Internal.Objects (isAbsent)
import Torch.Internal.Values (Value (..))
import Torch.Runtime (toText)

-- | Shows the tensor as it is when the text is needed. 'toText' does so at a known time.
instance Show Tensor where
  show tensor
    | isAbsent tensor = "<absent tensor>"
    | otherwise = unsafePerformIO describe
    where
      describe = try (toText tensor) >>= either recover pure
      recover :: SomeException -> IO String
      recover problem = case fromException problem of
        Just failure -> pure ("<" ++ errorMessage failure ++ ">")
        -- It came from another thread. Thrown in the ordinary way, it would become this text's value
        -- for good. This way suspends the work, for whoever needs the text next.
        Nothing -> myThreadId >>= (`throwTo` problem) >> describe

instance Show Generator where show _ = "<generator>"

instance Show Storage where show _ = "<storage>"

instance Show Stream where show _ = "<stream>"

instance Show ScriptObject where show _ = "<script object>"

deriving instance Show Value
