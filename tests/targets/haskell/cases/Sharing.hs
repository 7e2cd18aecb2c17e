-- | Memory that Haskell and libtorch both see.
module Sharing (cases) where

import Check
import Control.Exception (ErrorCall (..), throwIO, try)
import Control.Monad (replicateM_)
import Foreign
import qualified Torch as T

cases :: [Case]
cases =
  [ ("a tensor over a buffer", overBuffer),
    ("a buffer lives as long as a view of it", bufferLifetime),
    ("a buffer that does not fit", misfit),
    ("a borrowed view", borrowed),
    ("a view that cannot be borrowed", notBorrowed),
    ("DLPack", dlpack)
  ]

overBuffer :: IO ()
overBuffer = do
  memory <- mallocForeignPtrArray 4
  withForeignPtr memory (`pokeArray` [1, 2, 3, 4 :: Float])
  x <- T.shareForeignPtr [2, 2] memory 4
  withForeignPtr memory (`poke` 9)
  pure x `hasElements` [9, 2, 3, 4 :: Float]
  T.negInPlace x >> withForeignPtr memory (peekArray 4) `is` [-9, -2, -3, -4]

-- POSIX's time writes to its argument, so as a finalizer it marks the buffer, and frees nothing.
foreign import ccall "&time" markFinalized :: FinalizerPtr Int64

-- | Gives an action a buffer of one zero, and a test of whether its finalizer has run.
withWatched :: (ForeignPtr Int64 -> IO a) -> (a -> IO Bool -> IO ()) -> IO ()
withWatched use check = with 0 $ \pointer -> do
  result <- newForeignPtr markFinalized pointer >>= use
  check result (T.collect >> (/= 0) <$> peek pointer)

bufferLifetime :: IO ()
bufferLifetime = withWatched (\memory -> T.scope (T.shareForeignPtr [1] memory 1 >>= (`T.view` []) >>= T.keep)) $
  \view isFinalized -> do
    replicateM_ 2 (isFinalized `is` False)
    T.free view
    isFinalized `is` True

misfit :: IO ()
misfit = withWatched (\memory -> failsIn "shareForeignPtr" (T.shareForeignPtr [2] memory 1)) $
  \() isFinalized -> isFinalized `is` True

borrowed :: IO ()
borrowed = leavesNoHandles $ do
  x <- T.vector [1, 2, 3 :: Int32]
  T.withData x (\pointer _ -> pokeElemOff pointer 1 (7 :: Int32))
  pure x `hasElements` [1, 7, 3 :: Int32]
  Left (ErrorCall _) <- try (T.withData x (\pointer _ -> peek (pointer :: Ptr Int32) >> throwIO (ErrorCall "stop")))
  T.withData x $ \pointer count -> do
    T.free x
    T.scope (T.vector [0, 0, 0 :: Int32] >> peekArray count pointer) `is` [1, 7, 3 :: Int32]

notBorrowed :: IO ()
notBorrowed = do
  x <- grid
  fails T.KindValue (T.withData x (\pointer _ -> peek (pointer :: Ptr Float)))
  T.t x >>= \columns -> failsIn "withData" (T.withData columns (\pointer _ -> peek (pointer :: Ptr Int)))

-- A DLManagedTensor starts with its data, a device of two 32-bit numbers, and its count of dimensions.
dlpack :: IO ()
dlpack = leavesNoHandles . T.scope $ do
  x <- grid
  managed <- T.toDLPack x
  peekByteOff managed 16 `is` (2 :: Int32)
  peekByteOff managed 0 >>= peekArray 6 `is` [0 .. 5 :: Int]
  y <- T.fromDLPack managed
  T.negInPlace x >>= T.free
  pure y `hasElements` [0, -1 .. -5 :: Int]
  failsIn "fromDLPack" (T.fromDLPack nullPtr)
