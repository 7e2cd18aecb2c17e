-- | Every failure is an exception with libtorch's message and kind, and the process lives.
module Errors (cases) where

import Check
import Control.Exception (try)
import Control.Monad (forM_, unless)
import Data.List (isInfixOf)
import Foreign.Marshal (allocaArray)
import Foreign.Ptr (Ptr)
import qualified Torch as T

cases :: [Case]
cases =
  [ ("not implemented", fails T.KindNotImplemented (T.fromList [1, 1] [True] >>= \x -> T.mm x x)),
    ("linear algebra", failsSaying T.KindLinearAlgebra "singular" (T.zeros [2, 2] >>= T.linalgInv)),
    ("an index out of range", failsSaying T.KindIndex "out of range" (grid >>= \x -> T.select x 0 9)),
    ("out of memory", fails T.KindOutOfMemory (T.empty [2 ^ (45 :: Int)])),
    ("a missing backend", missingBackend),
    ("a second backward", secondBackward),
    ("bad host copies", badHostCopies),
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
