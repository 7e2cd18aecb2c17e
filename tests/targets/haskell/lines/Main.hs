{-# LANGUAGE DeriveAnyClass #-}
{-# LANGUAGE DeriveGeneric #-}
{-# LANGUAGE TypeApplications #-}

-- | The everyday lines of tests/bindings/tour/lines.py, which explains the layout.
module Main (main) where

import Control.Monad ((>=>))
import GHC.Generics (Generic)
import qualified Torch as T
import qualified Torch.Functional as F
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import Torch.Notation
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer
import Torch.Pure (matmul, relu)
import qualified Torch.Pure as P

report :: T.Printable a => String -> a -> IO ()
report name value = putStr (name ++ ": ") >> T.print value

data Linear = Linear {weight, bias :: P.Tensor} deriving (Generic, P.Parameters)
data Net = Net {qProj, out :: Linear} deriving (Generic, P.Parameters)
run :: Net -> P.Tensor -> P.Tensor
run net = apply (out net) . relu . apply (qProj net)
  where apply layer x = x `matmul` P.t (weight layer) + bias layer -- part of fields

main :: IO ()
main = do

  x <- T.tensor [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0 :: Float]]
  report "literal" x

  labels <- T.tensor [2, 0 :: Int]
  report "integers" labels

  single <- T.tensor (1.5 :: Double)
  report "number" single

  zeros <- T.zeros [2, 3]
  report "zeros" zeros

  ones <- T.onesWith T.onesOptions {T.onesDtype = Just T.Int64} [3]
  report "ones" ones

  upto <- T.arange 4
  report "count" upto

  steps <- T.arangeStepWith T.arangeStepOptions {T.arangeStepStep = 2} 0 10
  report "arange" steps

  T.manualSeed 0
  noise <- T.randn [2, 3]
  report "randn" noise

  shape <- T.shape x
  report "shape" shape

  doubles <- T.toDtype x T.Float64
  report "to_dtype" doubles

  floats <- T.toDtype labels T.Float32
  report "float" floats

  hasGpu <- T.deviceAvailable T.DeviceCuda
  moved <- T.toDevice x (if hasGpu then T.cuda 0 else T.cpu)
  report "to_device" =<< T.toDevice moved T.cpu

  flat <- T.view x [-1]
  report "view" flat

  tall <- T.reshape x [3, 2]
  report "reshape" tall

  turned <- T.transpose x 0 1
  report "transpose" turned

  swapped <- T.t x
  report "t" swapped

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

  left <- x .! [T.All, T.UpTo (-1)]
  report "until" left

  top <- batch .! [T.At 0, T.Ellipsis]
  report "ellipsis" top

  mask <- x .> 2
  report "compare" mask

  large <- x .! [T.ByTensor mask]
  report "mask" large

  T.setItemScalar zeros [T.At 0, T.At 1] 5
  report "assign" zeros

  T.setItem zeros [T.At 1] first
  report "assign_row" zeros

  scaled <- x .* 2 .+ 1
  report "numbers" scaled

  squares <- x .* x .- x
  report "tensors" squares

  frozen <- P.freeze x -- a value, for Torch.Pure
  let waves = exp (sqrt (abs (sin frozen)))
  report "functions" waves

  let powers = 2.0 ** frozen
  report "power" powers

  _ <- T.addInPlace zeros x
  report "in_place" zeros

  gram <- x .@ turned
  report "matmul" gram

  let active = relu (frozen `matmul` P.t frozen - 20)
  report "formula" active

  total <- T.sum x
  report "sum" total

  across <- T.sumDim x (Just [1])
  report "sum_dim" across

  both <- sum <$> mapM P.freeze [x, squares]
  report "sum_list" both

  means <- T.meanDimWith T.meanDimOptions {T.meanDimKeepdim = True} x (Just [1])
  report "mean" means

  (values, indices) <- T.maxDim x 1
  report "max" =<< values .* indices

  probabilities <- T.softmax x (-1)
  report "softmax" probabilities

  let learn = F.batchNormOptions {F.batchNormTraining = True}
  normal <- F.batchNormWith learn x Nothing Nothing
  report "none" normal

  value <- T.itemAs @Float total
  report "item" value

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

  conv <- NN.conv1d 2 1 [3]
  report "conv" =<< T.noGrad (Module.forward conv x)

  (outputs, h, c) <- NN.lstm 3 2 >>= (`Module.forwardLstm` x)
  report "lstm" =<< T.noGrad (outputs .+ h .+ c)

  loss <- T.crossEntropyLoss logits labels
  report "cross_entropy" =<< T.detach loss

  same <- NN.crossEntropyLoss >>= \layer -> Module.forwardLoss layer logits labels
  report "criterion" =<< T.detach same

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

  let linear from to = do
        [weight', bias'] <- NN.linear from to >>= Module.parameters >>= mapM P.freeze
        pure (Linear weight' bias')
  net <- Net <$> linear 3 4 <*> linear 4 1
  report "fields" (run net frozen)

  let keys = map fst (P.namedParameters net)
  report "keys" keys

  let slopes = weight (out (P.grad (\own -> P.sum (run own frozen)) net))
  report "gradients" slopes
