-- | Every failure is an exception with libtorch's message and kind, and the process lives.
module Errors (cases) where

import Check
import Control.Exception (try)
import Control.Monad (forM_, unless)
import Data.List (isInfixOf)
import Foreign.Marshal (allocaArray)
import Foreign.Ptr (Ptr, nullPtr)
import qualified Torch as T
import Torch.Notation

cases :: [Case]
cases =
  [ ("not implemented", fails T.KindNotImplemented (T.fromList [1, 1] [True] >>= \x -> T.mm x x)),
    ("linear algebra", failsSaying T.KindLinearAlgebra "singular" (T.zeros [2, 2] >>= T.linalgInv)),
    ("an index out of range", failsSaying T.KindIndex "out of range" (grid >>= \x -> T.select x 0 9)),
    ("out of memory", fails T.KindOutOfMemory (T.empty [2 ^ (45 :: Int)])),
    ("a missing backend", missingBackend),
    ("a second backward", secondBackward),
    ("bad host copies", badHostCopies),
    ("an error names what the caller called", callersNames),
    ("a gradient of the wrong shape", gradientShape),
    ("the parts of an error", partsOfAnError),
    ("text that is not ASCII", failsSaying T.KindRuntime "naïve 日本 🙂" (T.parseDevice "naïve 日本 🙂")),
    ("autocast to a wide type", fails T.KindValue (T.autocast T.DeviceCpu T.Int64 (pure ())))
  ]

missingBackend :: IO ()
missingBackend = forM_ [(T.cuda 0, T.hasCuda), (T.mps, T.hasMps)] $ \(device, built) -> do
  present <- built
  unless present $ fails T.KindMissingBackend (T.zerosWith T.zerosOptions {T.zerosDevice = Just device} [1])

secondBackward :: IO ()
secondBackward = do
  loss <- variable [2] >>= \x -> T.mul x x
  T.backward loss
  failsSaying T.KindRuntime "second time" (T.backward loss)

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
  failsIn "select.int" (x .+ T.select x 0 9)
  failsIn "loadSafetensors" (T.loadSafetensors "")
  failsIn "loadSafetensorsMetadata" (T.loadSafetensorsMetadata "")
  failsIn "saveSafetensors" (T.saveSafetensors "/no such folder/file" mempty mempty)

gradientShape :: IO ()
gradientShape = do
  y <- T.ones [3, 1] >>= T.setRequiresGrad >>= T.neg
  gradient <- T.ones [3, 3]
  failsIn "backward" (T.backwardWith T.backwardOptions {T.backwardGradient = Just gradient} y)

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
