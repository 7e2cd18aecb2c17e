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
  [ ("each worker gets its own errors", ownErrors),
    ("modes do not leak between workers", ownModes),
    ("modes nest", nesting),
    ("modes end with an exception", modesAndExceptions),
    ("a child has no part in its parent's block", child),
    ("inference mode", inference),
    ("autocast", autocast),
    ("the thread count reaches every worker", threadCount),
    ("a long call lets other threads run", othersRunDuring longCall),
    ("so does one that a number makes long", othersRunDuring (pure (void (T.randperm 10000000)))),
    ("so does one on a long view of one element", othersRunDuring sumOfLongView),
    ("freeing a large graph lets other threads run", othersRunDuring (T.free <$> largeGraph))
  ]

ownErrors :: IO ()
ownErrors = void . inParallel . flip map [1 .. 64] $ \worker -> T.scope $ do
  x <- ints [worker, worker]
  replicateM_ 50 $ do
    failsSaying T.KindIndex ("index " ++ show (100 + worker) ++ " ") (T.select x 0 (100 + worker))
    yield
    T.select x 0 1 `hasElements` [worker]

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

nesting :: IO ()
nesting = do
  T.noGrad $ do
    T.noGrad records `is` False
    records `is` False
    T.enableGrad records `is` True
    records `is` False
  records `is` True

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

inference :: IO ()
inference = do
  x <- T.inferenceMode (T.isInferenceModeEnabled `is` True) >> T.inferenceMode (T.ones [1])
  (,) <$> T.isInference x <*> T.isInferenceModeEnabled `is` (True, False)

autocast :: IO ()
autocast = do
  x <- T.ones [2, 2]
  let product' = T.mm x x >>= T.dtype
  T.autocast T.DeviceCpu T.Bfloat16 $ do
    T.noAutocast T.DeviceCpu product' `is` T.Float32
    inParallel [product'] `is` [T.Float32]
    product' `is` T.Bfloat16
  product' `is` T.Float32

threadCount :: IO ()
threadCount = forM_ [2, 1] $ \count ->
  T.setNumThreads count >> inParallel (replicate 8 T.numThreads) `is` replicate 8 count

longCall :: IO (IO ())
longCall = T.ones [2500, 2500] >>= \x -> pure (void (T.mm x x))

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
