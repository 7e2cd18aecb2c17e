{-# LANGUAGE TypeApplications #-}

-- | Three first programs: a fit by hand, a small classifier and k-means.
--
-- > cabal run basics
module Main (main) where

import Control.Monad (forM, forM_, when)
import Text.Printf (printf)
import qualified Torch as T
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import Torch.Notation
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer

-- | Fits a parabola to noisy points, with autograd and updates written by hand.
fit :: IO ()
fit = do
  T.manualSeed 0
  x <- T.linspace (-1) 1 50
  y <- 2 .* x .** 2 .- 3 .* x .+ 1 .+ 0.05 .* T.randn [50]
  powers <- sequence [x .** 2, pure x, T.onesLike x] >>= T.stackWith T.stackOptions {T.stackDim = 1}
  weights <- T.zeros [3] >>= T.setRequiresGrad
  forM_ [1 .. 200 :: Int] $ \step -> T.scope $ do
    loss <- T.mean =<< (powers .@ weights .- y) .** 2
    T.backward loss
    Just gradient <- T.grad weights
    T.noGrad (0.5 .* gradient >>= T.subInPlace weights) >>= T.clearGrad
    when (step `mod` 50 == 0) $ T.itemAs @Float loss >>= printf "step %d loss %.4f\n" step
  [a, b, c] <- T.toList @Float weights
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

-- | Moves centres to the means of their points until they settle. Also gives each point's nearest one.
settle :: T.Tensor -> Int -> T.Tensor -> IO (T.Tensor, T.Tensor)
settle points attempt centres = do
  nearest <- T.cdist points centres >>= T.argminWith T.argminOptions {T.argminDim = Just 1}
  means <- forM [0 .. 2 :: Int] $ \k -> do
    members <- nearest .== k
    points .! [T.ByTensor members] >>= (`T.meanDim` Just [0])
  moved <- T.stack means
  settled <- T.allclose moved centres
  when settled (printf "settled in round %d\n" attempt)
  if settled || attempt == 20 then pure (centres, nearest) else settle points (attempt + 1) moved

-- | Finds three clusters of points with k-means.
cluster :: IO ()
cluster = do
  T.manualSeed 2
  truth <- T.tensor [[0.0, 0.0], [4.0, 4.0], [-4.0, 3.0]]
  points <- T.unsqueeze truth 1 .+ 0.5 .* T.randn [3, 40, 2] >>= (`T.view` [-1, 2])
  (centres, nearest) <- T.tensor [[1.0, -1.0], [2.0, 2.0], [-1.0, 2.0]] >>= settle points 1
  places <- T.toLists @[Float] centres
  forM_ [(k, x, y) | (k, [x, y]) <- zip [0 :: Int ..] places] $ \(k, x, y) -> do
    count <- nearest .== k >>= T.sum >>= T.itemAs @Int
    printf "cluster %d: %d points around (%.2f, %.2f)\n" k count x y
  distances <- T.cdist points centres
  far <- T.aminWith T.aminOptions {T.aminDim = [1]} distances .> 1 >>= T.sum >>= T.itemAs @Int
  printf "%d points are further than 1 from their centre\n" far
  T.assertCloseWith T.assertCloseOptions {T.assertCloseRtol = Just 0, T.assertCloseAtol = Just 0.25} centres truth

main :: IO ()
main = fit >> classify >> cluster
