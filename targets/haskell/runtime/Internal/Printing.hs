-- | 'show' for objects, which takes a call to the shim.
module Torch.Internal.Printing (described) where

import Control.Concurrent (myThreadId, throwTo)
import Control.Exception (SomeException, fromException, try)
import System.IO.Unsafe (unsafePerformIO)
import Torch.Internal.Error (TorchError (..))

-- | What an action gives when the text is needed, or else its error.
described :: IO String -> String
described toText = unsafePerformIO describe
  where
    describe = try toText >>= either recover pure
    recover :: SomeException -> IO String
    recover problem = case fromException problem of
      Just failure -> pure ("<" ++ errorMessage failure ++ ">")
      -- It came from another thread. Thrown in the ordinary way, it would become this text's value
      -- for good. This way suspends the work, for whoever needs the text next.
      Nothing -> myThreadId >>= (`throwTo` problem) >> describe
{-# NOINLINE described #-}
