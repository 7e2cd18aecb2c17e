-- | The works of tests/benchmarks/memory_works.py, with no scope and no free.
module Memory (works) where

import Control.Concurrent (forkFinally, newEmptyMVar, putMVar, takeMVar)
import Control.Exception (throwIO)
import Control.Monad (foldM, forM, forM_, replicateM, (>=>))
import qualified Torch as T

workers, width :: Int
(workers, width) = (4, 1024)

number :: T.Tensor -> IO Double
number x = realToFrac <$> (T.itemAs x :: IO Float)

scaled :: T.Scalar -> [Int] -> IO T.Tensor
scaled factor shape = T.randn shape >>= (`T.mulScalar` factor)

train :: Int -> IO Double
train steps = do
  T.manualSeed 0
  [first, second] <- mapM (scaled 0.1 >=> T.setRequiresGrad) [[16, 3, 3, 3], [16, 16, 3, 3]]
  fmap last . replicateM steps $ do
    hidden <- T.randn [32, 3, 64, 64] >>= (`T.conv2d` first) >>= T.relu
    loss <- T.conv2d hidden second >>= T.square >>= T.mean
    T.backward loss
    T.noGrad . forM_ [first, second] $ \weight -> do
      Just gradient <- T.grad weight
      T.mulScalar gradient 0.01 >>= T.subInPlace weight >>= T.clearGrad
    number loss

serve :: FilePath -> Int -> IO Double
serve path requests = do
  model <- T.loadScriptModule path
  let work = fmap sum . T.noGrad . forM [0 .. requests - 1] $ \n -> do
        input <- T.ones [8, 3, 128, 128] >>= (`T.mulScalar` T.IntScalar n)
        T.TensorValue output <- T.scriptModuleRun model [T.TensorValue input]
        T.mean output >>= number
  boxes <- replicateM workers newEmptyMVar
  forM_ boxes (forkFinally work . putMVar)
  sum <$> mapM (takeMVar >=> either throwIO pure) boxes

generate :: Int -> IO Double
generate tokens = do
  T.manualSeed 0
  [toKey, toValue] <- replicateM 2 (scaled 0.03 [width, width])
  start <- T.randn [1, width]
  let next (x, oldKeys, oldValues) _ = do
        keys <- T.linear x toKey >>= \key -> T.cat [oldKeys, key]
        values <- T.linear x toValue >>= \value -> T.cat [oldValues, value]
        mixed <- T.scaledDotProductAttention x keys values
        y <- T.randn [1, width] >>= T.add mixed >>= T.tanh
        pure (y, keys, values)
  (x, _, _) <- foldM next (start, start, start) [1 .. tokens]
  T.square x >>= T.mean >>= number

works :: FilePath -> String -> Int -> IO Double
works path name = case name of
  "train" -> train
  "serve" -> serve path
  "generate" -> generate
  "budget" -> const (fromIntegral <$> T.memoryBudget)
  _ -> const (T.collect >> fromIntegral <$> T.liveHandles)
