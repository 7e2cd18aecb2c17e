-- | Every failure is an exception with libtorch's message and kind, and the process lives.
module Errors (cases) where

import Check
import Control.Exception (try)
import Data.List (isInfixOf)
import Foreign.Marshal (allocaArray)
import Foreign.Ptr (Ptr, nullPtr)
import qualified Torch as T
import Torch.Notation

cases :: [Case]
cases =
  [ ("bad host copies", badHostCopies),
    ("an error names what the caller called", callersNames),
    ("the parts of an error", partsOfAnError),
    ("text that is not ASCII", failsSaying T.KindRuntime "naïve 日本 🙂" (T.parseDevice "naïve 日本 🙂"))
  ]

badHostCopies :: IO ()
badHostCopies = do
  x <- floats [1, 2, 3]
  meta <- T.toDevice x (T.Device T.DeviceMeta Nothing)
  fails T.KindValue (allocaArray 2 $ \pointer -> T.copyToPtr x (pointer :: Ptr Float) 2)
  fails T.KindValue (T.toList x :: IO [Double])
  fails T.KindValue (T.toList meta :: IO [Float])
  fails T.KindValue (T.itemAs x :: IO Float)
  fails T.KindValue (T.fromList [2, 2] [True])
  fails T.KindOutOfMemory (T.ones [1] >>= (`T.expand` [2 ^ (45 :: Int)]) >>= T.toByteString)

callersNames :: IO ()
callersNames = do
  (x, y) <- (,) <$> T.ones [2] <*> T.ones [3]
  failsSaying T.KindValue "float32" (T.toList x :: IO [Double])
  failsIn "toList" (T.toList x :: IO [Double])
  failsIn "itemAs" (T.itemAs x :: IO Float)
  failsIn "fromList" (T.fromList [2] [True])
  failsIn "fromByteString" (T.fromByteString T.Int8 [2] mempty)
  failsIn "toByteString" (T.toDevice x (T.Device T.DeviceMeta Nothing) >>= T.toByteString)
  failsIn "fromPtr" (T.fromPtr [0] (nullPtr :: Ptr Float) (2 ^ (62 :: Int))) -- 0 bytes, if it wrapped
  failsIn "copyToPtr" (T.copyToPtr x (nullPtr :: Ptr Float) 0)
  failsIn "getItem" (T.getItem x [T.At 9])
  failsIn "setItem" (T.setItem x [T.All] y)
  failsIn "setItemScalar" (T.setItemScalar x [T.At 9] 0)
  failsIn "(.+)" (x .+ y)
  failsIn "select.int" (T.select x 0 9 >>= (x .+))
  failsIn "load_safetensors" (T.loadSafetensors "")

partsOfAnError :: IO ()
partsOfAnError = do
  (x, y) <- (,) <$> T.ones [2] <*> T.ones [3]
  Left failure <- try (T.add x y)
  T.collect
  backtrace <- T.errorBacktrace failure
  pure (T.errorOperator failure) `is` "add.Tensor"
  pure (show failure) `is` "add.Tensor: " ++ T.errorMessage failure
  holds ("the backtrace is " ++ backtrace) ("frame #" `isInfixOf` backtrace)
  holds "the message holds the backtrace" (not ("frame #" `isInfixOf` T.errorMessage failure))
