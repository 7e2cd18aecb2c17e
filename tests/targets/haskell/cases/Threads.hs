-- | Errors and modes belong to one Haskell thread, whichever OS threads run it.
module Threads (cases) where

import Check
import Control.Concurrent
import Control.Exception (ErrorCall (..), finally, throwIO, try)
import Control.Monad (foldM, forM_, forever, replicateM_, unless, void)
import Data.IORef (modifyIORef', newIORef, readIORef)
import System.Mem (performMinorGC)
import System.Timeout (timeout)
import qualified Torch as T

cases :: [Case]
cases =
  [ ("modes do not leak between workers", ownModes),
    ("modes end with an exception", modesAndExceptions),
    ("a child has no part in its parent's block", child),
    ("a call that a number makes long lets other threads run", othersRunDuring (pure (void (T.randperm 10000000)))),
    ("so does one on a long view of one element", othersRunDuring sumOfLongView),
    ("freeing a large graph lets other threads run", othersRunDuring (T.free <$> largeGraph))
  ]

records :: IO Bool
records = T.scope (variable [1] >>= T.relu >>= T.requiresGrad)

ownModes :: IO ()
ownModes = do
  x <- T.ones [2, 2] >>= T.setRequiresGrad
  let observe y = (,,) <$> T.requiresGrad y <*> T.dtype y <*> T.isInference y
      always expected = replicateM_ 200 (yield >> T.mm x x >>= observe `is` expected)
  void . inParallel . concat . replicate 4 $
    [ always (True, T.Float32, False),
      T.autocast T.DeviceCpu T.Bfloat16 (always (True, T.Bfloat16, False)),
      T.noGrad (always (False, T.Float32, False)),
      T.inferenceMode (always (False, T.Float32, True))
    ]

modesAndExceptions :: IO ()
modesAndExceptions = forM_ [(T.noGrad, T.enableGrad, False), (T.enableGrad, T.noGrad, True)] $ \(outer, inner, on) ->
  outer $ do
    Left (ErrorCall _) <- try (inner (throwIO (ErrorCall "stop")))
    records `is` on
    Nothing <- timeout 1000 (inner (forever (threadDelay 100)))
    records `is` on

child :: IO ()
child = do
  answer <- T.scope . T.noGrad $ inParallel [(,) <$> records <*> T.ones [2]]
  mapM (traverse T.shape) answer `is` [(True, [2])]

sumOfLongView :: IO (IO ())
sumOfLongView = void . T.sum <$> (T.ones [1] >>= (`T.expand` [400000000]))

largeGraph :: IO T.Tensor
largeGraph = T.scope $ do
  x <- variable [1]
  foldM (\y _ -> T.sin y) x [1 .. 300000 :: Int] >>= T.keep

-- Each tick needs a collection, which would wait for an action that kept hold of its processor.
othersRunDuring :: IO (IO ()) -> IO ()
othersRunDuring prepare = T.scope $ do
  unless rtsSupportsBoundThreads (skip "it needs -threaded")
  action <- prepare
  ticks <- newIORef (0 :: Int)
  ticker <- forkIO . forever $ performMinorGC >> modifyIORef' ticks (+ 1) >> threadDelay 1000
  before <- readIORef ticks
  after <- (action >> readIORef ticks) `finally` killThread ticker
  holds ("the other thread ran " ++ show (after - before) ++ " times") (after - before >= 5)
