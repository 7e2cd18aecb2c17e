-- | What every case is written with.
module Check
  ( Case,
    skip,
    is,
    holds,
    hasShape,
    hasElements,
    fails,
    failsSaying,
    failsIn,
    floats,
    ints,
    grid,
    variable,
    number,
    inParallel,
    leavesNoHandles,
  )
where

import Control.Concurrent (forkFinally, newEmptyMVar, putMVar, takeMVar)
import Control.Exception (throwIO, try)
import Control.Monad (forM, unless)
import Data.List (isInfixOf)
import GHC.Stack (HasCallStack)
import Test.Hspec (expectationFailure, pendingWith, shouldReturn)
import qualified Torch as T

type Case = (String, IO ())

skip :: HasCallStack => String -> IO ()
skip = pendingWith

infix 0 `is`, `hasShape`, `hasElements`

holds :: HasCallStack => String -> Bool -> IO ()
holds complaint condition = unless condition (expectationFailure complaint)

is :: (HasCallStack, Eq a, Show a) => IO a -> a -> IO ()
is = shouldReturn

hasShape :: HasCallStack => IO T.Tensor -> [Int] -> IO ()
action `hasShape` expected = action >>= T.shape `is` expected

hasElements :: (HasCallStack, T.Element a, Eq a, Show a) => IO T.Tensor -> [a] -> IO ()
action `hasElements` expected = action >>= T.toList `is` expected

fails :: HasCallStack => T.ErrorKind -> IO a -> IO ()
fails kind = failsSaying kind ""

failsSaying :: HasCallStack => T.ErrorKind -> String -> IO a -> IO ()
failsSaying kind text action = try action >>= either check (const (expectationFailure ("no error of " ++ show kind)))
  where
    check problem =
      holds ("got " ++ show (T.errorKind problem) ++ ", " ++ show problem) $
        T.errorKind problem == kind && text `isInfixOf` T.errorMessage problem

failsIn :: HasCallStack => String -> IO a -> IO ()
failsIn name action = either T.errorOperator (const "no error") <$> try action `is` name

floats :: [Float] -> IO T.Tensor
floats = T.vector

ints :: [Int] -> IO T.Tensor
ints = T.vector

-- | @[[0, 1, 2], [3, 4, 5]]@
grid :: IO T.Tensor
grid = T.fromList [2, 3] [0 .. 5 :: Int]

variable :: [Float] -> IO T.Tensor
variable elements = floats elements >>= T.setRequiresGrad

number :: T.Tensor -> IO Double
number tensor = realToFrac <$> (T.itemAs tensor :: IO Float)

inParallel :: [IO a] -> IO [a]
inParallel actions = do
  boxes <- forM actions $ \action -> do
    box <- newEmptyMVar
    box <$ forkFinally action (putMVar box)
  mapM takeMVar boxes >>= mapM (either throwIO pure)

-- | The action must release all that it makes, with no help from a collection afterwards.
leavesNoHandles :: HasCallStack => IO a -> IO ()
leavesNoHandles action = do
  before <- T.collect >> T.liveHandles
  action >> T.liveHandles `is` before
