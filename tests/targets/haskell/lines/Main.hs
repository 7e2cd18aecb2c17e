{-# LANGUAGE TypeApplications #-}

-- | The everyday lines of tests/bindings/tour/lines.py, which explains the layout.
module Main (main) where

import Control.Monad ((>=>))
import qualified Torch as T
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import Torch.Notation
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer

report :: Show a => String -> a -> IO ()
report name value = putStrLn (name ++ ": " ++ show value)

main :: IO ()
main = do

  x <- T.tensor [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]
  report "literal" x

  labels <- T.tensor [2, 0]
  report "integers" labels

  zeros <- T.zeros [2, 3]
  report "zeros" zeros

  ones <- T.onesWith T.onesOptions {T.onesDtype = Just T.Int64} [3]
  report "ones" ones

  steps <- T.arangeStepWith T.arangeStepOptions {T.arangeStepStep = 2} 0 10
  report "arange" steps

  T.manualSeed 0
  noise <- T.randn [2, 3]
  report "randn" noise

  shape <- T.shape x
  report "shape" shape

  doubles <- T.toDtype x T.Float64
  report "to_dtype" doubles

  hasGpu <- T.deviceAvailable T.DeviceCuda
  moved <- T.toDevice x (if hasGpu then T.cuda 0 else T.cpu)
  report "to_device" =<< T.toDevice moved T.cpu

  flat <- T.view x [-1]
  report "view" flat

  tall <- T.reshape x [3, 2]
  report "reshape" tall

  turned <- T.transpose x 0 1
  report "transpose" turned

  batch <- T.unsqueeze x 0
  report "unsqueeze" batch

  joined <- T.catWith T.catOptions {T.catDim = 1} [x, zeros]
  report "cat" joined

  first <- x .! [T.At 0]
  report "row" first

  final <- x .! [T.All, T.At (-1)]
  report "column" final

  right <- x .! [T.All, T.From 1]
  report "slice" right

  mask <- x .> 2
  report "compare" mask

  large <- x .! [T.ByTensor mask]
  report "mask" large

  T.setItemScalar zeros [T.At 0, T.At 1] 5
  report "assign" zeros

  scaled <- x .* 2 .+ 1
  report "numbers" scaled

  squares <- x .* x .- x
  report "tensors" squares

  _ <- T.addInPlace zeros x
  report "in_place" zeros

  gram <- x .@ turned
  report "matmul" gram

  total <- T.sum x
  report "sum" total

  means <- T.meanDimWith T.meanDimOptions {T.meanDimKeepdim = True} x (Just [1])
  report "mean" means

  (values, indices) <- T.maxDim x 1
  report "max" =<< values .* indices

  probabilities <- T.softmax x (-1)
  report "softmax" probabilities

  number <- T.itemAs @Float total
  report "item" number

  lists <- T.toLists @[Float] x
  report "tolist" lists

  sums <- T.rows x >>= mapM (T.sum >=> T.itemAs @Float)
  report "rows" sums

  close <- x .+ 1e-7 >>= T.allclose x
  report "allclose" close

  actual <- T.sqrt x >>= T.square
  T.assertClose actual x
  report "assert_close" "passed"

  w <- T.ones [3] >>= T.setRequiresGrad
  report "requires_grad" =<< T.requiresGrad w

  x .@ w >>= T.sum >>= T.backward
  Just gradient <- T.grad w
  report "backward" gradient

  _ <- T.noGrad (0.1 .* gradient >>= T.subInPlace w)
  report "no_grad" =<< T.detach w

  model <- sequence [NN.linear 3 4, NN.relu, NN.linear 4 3] >>= NN.sequential
  logits <- Module.forward model x
  report "model" =<< T.detach logits

  loss <- T.crossEntropyLoss logits labels
  report "cross_entropy" =<< T.detach loss

  parameters <- Module.parameters model
  optimizer <- Optim.sgdWith Optim.sgdOptions {Optim.sgdLr = 0.1} parameters
  Optimizer.zeroGrad optimizer
  T.backward loss
  Optimizer.step optimizer
  report "step" =<< T.noGrad (Module.forward model x)

  Module.eval model
  scores <- Module.forward model x
  predicted <- T.argmaxWith T.argmaxOptions {T.argmaxDim = Just 1} scores
  report "predict" predicted

  Module.save model "model.pt"
  report "save" "written"

  twin <- sequence [NN.linear 3 4, NN.relu, NN.linear 4 3] >>= NN.sequential

  Module.load twin "model.pt"
  report "load" =<< T.noGrad (Module.forward twin x)
