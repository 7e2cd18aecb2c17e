-- | Loops over an object such as a loader.
module Torch.Internal.Passes (foldPass) where

import Control.Exception (bracket, finally)
import Torch.Internal.Context (unscope)
import Torch.Internal.Objects (Object (free))

-- | Takes the actions that start a pass, give its next value, which is empty at the end, and close it.
-- The values are in no scope, since one around the loop would keep them all.
foldPass :: (Object pass, Object b) => IO pass -> (pass -> IO [b]) -> (pass -> IO ()) -> a -> (a -> [b] -> IO a) -> IO a
foldPass start next close initial step = bracket start (\pass -> close pass `finally` free pass) (go initial)
  where
    go result pass = do
      value <- result `seq` next pass >>= mapM unscope
      if null value then pure result else step result value >>= (`go` pass)
