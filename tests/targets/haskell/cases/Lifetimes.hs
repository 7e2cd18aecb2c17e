-- | The three ways to release: 'T.free', scopes and the garbage collector.
module Lifetimes (cases) where

import Check
import Control.Concurrent (forkFinally, killThread, newEmptyMVar, putMVar, takeMVar, threadDelay)
import Control.Monad (foldM, forM, forM_, forever, replicateM, replicateM_)
import qualified Torch as T

cases :: [Case]
cases =
  [ ("use after free", useAfterFree),
    ("in-place and out results", handedBack),
    ("state that a loop replaces", replacedState),
    ("killed threads", killedThreads),
    ("the garbage collector", collector),
    ("small tensors that are freed, dropped or held", smallTensors)
  ]

useAfterFree :: IO ()
useAfterFree = do
  (x, generator) <- (,) <$> T.ones [2] <*> T.newGenerator 1
  replicateM_ 2 (T.free x >> T.free generator)
  fails T.KindHandle (T.relu x)
  fails T.KindHandle (T.cat [x])
  fails T.KindHandle (T.toList x :: IO [Float])
  fails T.KindHandle (T.generatorSeed generator)
  T.scope (T.keep x >>= T.unscope) >>= fails T.KindHandle . T.shape

handedBack :: IO ()
handedBack = leavesNoHandles $ do
  (x, out) <- (,) <$> T.ones [2] <*> T.zeros [2]
  same <- T.addInPlace x x
  written <- T.addOut same x out
  pure out `hasElements` [4, 4 :: Float]
  T.free same >> T.free written
  fails T.KindHandle (T.shape x)

replacedState :: IO ()
replacedState = leavesNoHandles . T.scope $ do
  first@[_, constant] <- mapM ints [[0], [7]]
  before <- T.liveHandles
  let step state _ = T.scope $ do
        next <- mapM (`T.addScalar` 1) (take 1 state)
        T.replaceAll state (next ++ [constant])
  [count, _] <- foldM step first [1 .. 50 :: Int]
  same <- T.scope (T.addInPlace count constant >>= T.replace count)
  pure same `hasElements` [57 :: Int]
  T.scope (T.neg same >>= T.replace same) `hasElements` [-57 :: Int]
  fails T.KindHandle (T.shape count)
  T.liveHandles `is` before

-- An exception from another thread can arrive at any point of a call.
killedThreads :: IO ()
killedThreads = do
  leavesNoHandles (killAtRandom (T.scope work))
  leavesNoHandles (killAtRandom work >> T.collect)
  where
    work = T.ones [50] >>= (`T.split` 1)
    killAtRandom action = forM_ [1 .. 200] $ \delay -> do
      done <- newEmptyMVar
      thread <- forkFinally (forever action) (\_ -> putMVar done ())
      threadDelay delay >> killThread thread >> takeMVar done

collector :: IO ()
collector = do
  leavesNoHandles $ do
    _ <- replicateM 100 (T.ones [1])
    _ <- T.scope (T.ones [1] >>= T.keep)
    _ <- T.scope (T.scope (T.newGenerator 1 >>= T.unscope))
    T.collect
  held <- forM [1 .. 100] $ \n -> T.scope (ints [n] >>= T.keep)
  T.collect
  T.cat held `hasElements` [1 .. 100 :: Int]

-- The newest small tensors have no finalizer yet, and the workers compete for the seats where those wait.
smallTensors :: IO ()
smallTensors = leavesNoHandles $ do
  one <- ints [1]
  held <- inParallel . replicate 4 . forM [1 .. 1000 :: Int] $ \n -> do
    T.neg one >>= T.free
    _ <- T.neg one
    T.mulScalar one (fromIntegral n)
  T.collect
  forM_ held $ \tensors -> T.cat tensors `hasElements` [1 .. 1000 :: Int]
  T.collect
