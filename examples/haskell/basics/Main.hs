{-# LANGUAGE TypeApplications #-}

-- | Three first programs: a fit by hand, a small classifier and k-means.
--
-- > cabal run basics
module Main (main) where

import Control.Monad (forM_, when)
import Text.Printf (printf)
import qualified Torch as T
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import Torch.Notation
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer
import Torch.Pure (matmul, toDouble, (!))
import qualified Torch.Pure as P

-- | Fits a parabola to noisy points, by gradient descent with no IO.
fit :: IO ()
fit = do
  T.manualSeed 0
  noise <- T.randn [50] >>= P.freeze
  let x = P.linspace (-1) 1 50
      y = 2 * x ** 2 - 3 * x + 1 + 0.05 * noise
      powers = P.stackWith P.stackOptions {P.stackDim = 1} [x ** 2, x, P.onesLike x]
      loss weights = P.mean ((powers `matmul` weights - y) ** 2)
      path = iterate (\weights -> weights - 0.5 * P.grad loss weights) (P.zeros [3])
  forM_ [50, 100 .. 200] $ \step -> printf "step %d loss %.4f\n" step (toDouble (loss (path !! (step - 1))))
  [a, b, c] <- pure (P.toList @Float (path !! 200))
  printf "y = %.2f x^2 %+.2f x %+.2f\n" a b c

-- | Trains a small network to tell whether a point's two coordinates have the same sign.
classify :: IO ()
classify = do
  T.manualSeed 1
  points <- T.randn [200, 2]
  labels <- points .! [T.All, T.At 0] .* points .! [T.All, T.At 1] .> 0 >>= (`T.toDtype` T.Int64)
  [trainX, trainY] <- mapM (.! [T.UpTo 160]) [points, labels]
  [testX, testY] <- mapM (.! [T.From 160]) [points, labels]
  model <- sequence [NN.linear 2 16, NN.relu, NN.linear 16 2] >>= NN.sequential
  optimizer <- Module.parameters model >>= Optim.adamWith Optim.adamOptions {Optim.adamLr = 0.05}
  forM_ [1 .. 60 :: Int] $ \epoch -> T.scope $ do
    Optimizer.zeroGrad optimizer
    loss <- Module.forward model trainX >>= (`T.crossEntropyLoss` trainY)
    T.backward loss
    Optimizer.step optimizer
    when (epoch `mod` 20 == 0) $ T.itemAs @Float loss >>= printf "epoch %d loss %.3f\n" epoch
  Module.eval model
  predicted <- T.noGrad (Module.forward model testX) >>= T.argmaxWith T.argmaxOptions {T.argmaxDim = Just 1}
  accuracy <- predicted .== testY >>= (`T.toDtype` T.Float32) >>= T.mean >>= T.itemAs @Float
  printf "accuracy %.3f\n" accuracy

-- | Finds three clusters of points with k-means.
cluster :: IO ()
cluster = do
  T.manualSeed 2
  noise <- T.randn [3, 40, 2] >>= P.freeze
  let truth = P.tensor [[0, 0], [4, 4], [-4, 3 :: Float]]
      points = P.view (P.unsqueeze truth 1 + 0.5 * noise) [-1, 2]
      members around k = snd (P.minDim (P.cdist points around) 1) `P.eq` fromIntegral (k :: Int)
      move around = P.stack [P.meanDim (P.index points [Just (members around k)]) (Just [0]) | k <- [0 .. 2]]
      settle n old = if n == 20 || P.allclose (move old) old then (n, old) else settle (n + 1) (move old)
      (rounds, centres) = settle (1 :: Int) (P.tensor [[1, -1], [2, 2], [-1, 2 :: Float]])
      count = P.toInt . P.sum
  printf "settled in round %d\n" rounds
  forM_ [0 .. 2] $ \k -> do
    [x, y] <- pure (P.toList @Float (centres ! [T.At k]))
    printf "cluster %d: %d points around (%.2f, %.2f)\n" k (count (members centres k)) x y
  printf "%d points are further than 1 from their centre\n" (count (fst (P.minDim (P.cdist points centres) 1) `P.gt` 1))
  when (toDouble (P.max (abs (centres - truth))) > 0.25) (fail "the centres are far from the true ones")

main :: IO ()
main = fit >> classify >> cluster
