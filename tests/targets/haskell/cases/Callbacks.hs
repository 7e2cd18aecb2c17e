-- | libtorch calls Haskell: gradients, hooks and blocks, their exceptions, and how long they live.
module Callbacks (cases, unthreadedCases, cube) where

import Check
import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.IORef
import System.Timeout (timeout)
import qualified Torch as T

cases :: [Case]
cases =
  [ ("an exception comes back as itself", ownException),
    ("an error of libtorch comes back as itself", torchError),
    ("exceptions that are hard to pass on", awkwardExceptions),
    ("killing the caller waits for the callback", killedCaller),
    ("a closure lives as long as its graph", closureLifetime),
    ("a failed call lets go of its closure and exception", failedCalls),
    ("killed callers leak nothing", killedCallers),
    ("many threads, under collection", manyThreads),
    ("calls in a callback do not queue", noQueue)
  ]

unthreadedCases :: [Case]
unthreadedCases =
  [ ("they ask for -threaded", failsSaying T.KindNotImplemented "-threaded" (variable [2] >>= cube (pure ()))),
    ("no callback needs none", T.setWarningHandler Nothing)
  ]

newtype Stop = Stop Int deriving (Eq, Show)

instance Exception Stop

-- | Runs an action in each backward.
cube :: IO () -> T.Tensor -> IO T.Tensor
cube action input = do
  [output] <- T.applyFunction forward backward [input]
  pure output
  where
    forward context inputs = T.functionContextSaveForBackward context inputs >> mapM (`T.powScalar` 3) inputs
    backward context gradients = do
      action
      saved <- T.functionContextSavedTensors context
      zipWithM (\x gradient -> Just <$> (T.square x >>= (`T.mulScalar` 3) >>= T.mul gradient)) saved gradients

gradientIs :: T.Tensor -> [Float] -> IO ()
gradientIs x expected = T.grad x >>= traverse T.toList `is` Just expected

-- | Runs an action as a callback.
inCallback :: IO () -> IO ()
inCallback action = T.scope (T.enableGrad (variable [1] >>= cube action) >>= T.backward)

ownException :: IO ()
ownException = do
  x <- variable [1]
  try (void (T.applyFunction (\_ _ -> throwIO (Stop 1)) (\_ _ -> pure []) [x])) `is` Left (Stop 1)
  try (inCallback (throwIO (Stop 2))) `is` Left (Stop 2)
  try (inCallback (inCallback (throwIO (Stop 3)))) `is` Left (Stop 3)
  inCallback (try (inCallback (throwIO (Stop 4))) `is` Left (Stop 4))

torchError :: IO ()
torchError = do
  let outOfRange = inCallback (grid >>= \x -> void (T.select x 0 9))
  fails T.KindIndex outOfRange >> failsIn "select.int" outOfRange

awkwardExceptions :: IO ()
awkwardExceptions = do
  x <- variable [1]
  try (void (T.checkpoint (\_ -> pure (x : throw (Stop 1))) [x])) `is` Left (Stop 1)
  try (inCallback (myThreadId >>= killThread)) `is` Left ThreadKilled
  Left (Stop lazy) <- try (inCallback (throwIO (Stop (throw Overflow))))
  try (evaluate lazy) `is` Left Overflow
  inCallback (timeout 1000 (forever (threadDelay 100)) `is` (Nothing :: Maybe ()))

killedCaller :: IO ()
killedCaller = leavesNoHandles $ do
  (entered, finished, ended) <- (,,) <$> newEmptyMVar <*> newIORef False <*> newEmptyMVar
  let slow = putMVar entered () >> threadDelay 20000 >> writeIORef finished True
  caller <- forkFinally (inCallback slow >> forever (threadDelay 1000)) (\_ -> readIORef finished >>= putMVar ended)
  takeMVar entered >> killThread caller
  takeMVar ended `is` True

-- Only the closure refers to the tensor, so the count of handles shows whether that is alive.
closureLifetime :: IO ()
closureLifetime = leavesNoHandles $ do
  before <- T.liveHandles
  y <- do
    captured <- floats [7]
    variable [1] >>= cube (number captured `is` 7)
  T.collect >> T.liveHandles `is` before + 2
  T.backward y
  T.collect

newtype Carrying = Carrying T.Tensor

instance Show Carrying where show _ = "Carrying"

instance Exception Carrying

failedCalls :: IO ()
failedCalls = leavesNoHandles $ do
  replicateM_ 20 $ do
    (captured, freed) <- (,) <$> floats [7] <*> variable [1]
    T.free freed
    fails T.KindHandle (cube (void (number captured)) freed)
    Left (Carrying _) <- try (inCallback (throwIO (Carrying captured)))
    pure ()
  T.collect

-- With one place, most of the callers die while they wait for it.
killedCallers :: IO ()
killedCallers = withOnePlace . leavesNoHandles $ do
  forM_ [1 .. 20] $ \delay -> inParallel . replicate 4 . timeout (200 * delay) . forever $ do
    captured <- floats [7]
    inCallback (void (number captured))
  T.collect

withOnePlace :: IO () -> IO ()
withOnePlace = bracket_ (T.setHeavyCallLimit 1) (T.setHeavyCallLimit 0)

manyThreads :: IO ()
manyThreads = leavesNoHandles $ do
  _ <- inParallel . flip map [1 .. 16] $ \worker -> forM_ [1 .. 25 :: Int] $ \turn -> do
    x <- variable [fromIntegral worker]
    cube (when (turn `mod` 12 == 0) T.collect >> yield) x >>= T.backward
    x `gradientIs` [3 * fromIntegral worker ^ (2 :: Int)]
    try (inCallback (throwIO (Stop worker))) `is` Left (Stop worker)
  T.collect

-- The time limit only turns a hang into a failure. It is inside, since it cannot reach the caller.
noQueue :: IO ()
noQueue = withOnePlace (inCallback (timeout 60000000 (inCallback (pure ())) `is` Just ()))
