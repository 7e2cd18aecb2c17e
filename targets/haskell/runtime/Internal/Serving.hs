{-# LANGUAGE ScopedTypeVariables #-}

-- | Runs a callback. GHC gives each run a new Haskell thread, bound to the OS thread that called it,
-- and ends the process if an exception leaves that thread.
module Torch.Internal.Serving (serving) where

import Control.Exception
import Torch.Internal.Arg (Arg (Loan))
import Torch.Internal.Context (inCallback)
import Torch.Internal.Loans (Loan (..))
import Torch.Internal.Permits (heavyPermits, lendDuring)
import Torch.Internal.Replies (callbackFail)

-- | Takes an action that receives the arguments, does the work and replies.
serving :: IO () -> Arg
serving action = Loan . Callback $ \owner modes ->
  -- This catches what another thread throws when the answer has already gone.
  handle (\(_ :: SomeException) -> pure ()) $
    mask $ \restore ->
      lendDuring heavyPermits . inCallback owner modes $
        restore action `catch` (uninterruptibleMask_ . report)

report :: SomeException -> IO ()
report exception = do
  let text = displayException exception
  message <- (text <$ mapM_ evaluate text) `catch` \(_ :: SomeException) -> pure "an exception that cannot be shown"
  callbackFail (Thrown exception) message
