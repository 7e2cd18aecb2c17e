{-# OPTIONS_GHC -O #-}

-- | The works of tests/benchmarks/baseline.cpp.
module Calls (works) where

import Control.Concurrent (forkOn, newEmptyMVar, putMVar, takeMVar)
import Control.Exception (finally)
import Control.Monad (forM, forM_, replicateM_, (>=>))
import qualified Torch as T

-- | Gives each scope 100 rounds, as a step of a real model might have.
inScopes :: IO a -> Int -> IO ()
inScopes work count = replicateM_ (count `div` 100) (T.scope (replicateM_ 100 work))

inThreads :: Int -> Int -> IO ()
inThreads threads count = do
  finished <- forM [0 .. threads - 1] $ \processor -> do
    done <- newEmptyMVar
    done <$ forkOn processor (work `finally` putMVar done ())
  mapM_ takeMVar finished
  where
    work = do
      (a, b) <- (,) <$> T.ones [1] <*> T.ones [1]
      replicateM_ count (T.add a b >>= T.free)

trainingStep :: IO (IO ())
trainingStep = do
  [x, y] <- mapM T.ones [[64, 128], [64, 10]]
  weights@[w1, b1, w2, b2] <-
    mapM (T.ones >=> (`T.mulScalarInPlace` 0.01) >=> T.setRequiresGrad) [[128, 256], [256], [256, 10], [10]]
  pure . T.scope $ do
    hidden <- T.matmul x w1 >>= (`T.add` b1) >>= T.relu
    T.matmul hidden w2 >>= (`T.add` b2) >>= (`T.mseLoss` y) >>= T.backward
    T.noGrad . forM_ weights $ \weight -> do
      Just gradient <- T.grad weight
      T.subInPlaceWith T.subInPlaceOptions {T.subInPlaceAlpha = 1e-6} weight gradient >>= T.clearGrad

works :: IO (String -> Int -> IO ())
works = do
  [a, b, image, kernel, grid, large] <- mapM T.ones [[1], [1], [1, 1, 4, 4], [1, 1, 2, 2], [2, 3, 4], [25000000]]
  host <- T.toByteString large
  step <- trainingStep
  let strided = T.conv2dOptions {T.conv2dStride = [2, 2], T.conv2dPadding' = [1, 1]}
  pure $ \work count -> case work of
    "add_scope" -> inScopes (T.add a b) count
    "add_free" -> replicateM_ count (T.add a b >>= T.free)
    "add_gc" -> replicateM_ count (T.add a b) >> T.collect
    "conv2d" -> inScopes (T.conv2dWith strided image kernel) count
    "cat" -> inScopes (T.catWith T.catOptions {T.catDim = 1} [grid, grid, grid]) count
    "sum" -> inScopes (T.sumDimWith T.sumDimOptions {T.sumDimKeepdim = True} grid (Just [0, 2])) count
    "train" -> replicateM_ count step
    "threads_1" -> inThreads 1 count
    "threads_2" -> inThreads 2 count
    "copy_in" -> replicateM_ count (T.fromByteString T.Float32 [25000000] host >>= T.free)
    "copy_out" -> replicateM_ count (T.toByteString large)
    _ -> fail ("no such work: " ++ work)
