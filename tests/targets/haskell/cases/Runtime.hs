-- | Autograd, generators, devices and calls by name.
module Runtime (cases) where

import Check
import Data.List (isInfixOf)
import Data.Maybe (isNothing)
import System.FilePath ((</>))
import qualified Torch as T

cases :: FilePath -> [Case]
cases fixtures =
  [ ("autograd", autograd),
    ("generators", generators),
    ("devices and version", devices),
    ("call by name", callByName fixtures)
  ]

autograd :: IO ()
autograd = do
  (x, ten) <- (,) <$> variable [3] <*> floats [10]
  isNothing <$> T.grad x `is` True
  T.mul x x >>= T.backwardWith T.backwardOptions {T.backwardGradient = Just ten}
  T.grad x >>= traverse T.toList `is` Just [60 :: Float]
  T.clearGrad x
  isNothing <$> T.grad x `is` True
  cube <- T.powScalar x 3
  first <- T.autogradGradWith T.autogradGradOptions {T.autogradGradCreateGraph = True} [cube] [x]
  T.autogradGrad first [x] >>= mapM T.toList `is` [[18 :: Float]]

generators :: IO ()
generators = do
  generator <- T.newGenerator 5
  state <- T.generatorState generator
  let draw = T.randGenerator [4] (Just generator)
  first <- draw
  draw >>= T.equal first `is` False
  T.generatorSetState generator state
  draw >>= T.equal first `is` True
  T.manualSeed 5
  T.rand [4] >>= T.equal first `is` True

devices :: IO ()
devices = do
  mapM T.parseDevice ["cpu", "cuda:1", "mps", "xpu:0"] `is` [T.cpu, T.cuda 1, T.mps, T.xpu 0]
  T.deviceName (T.cuda 1) `is` "cuda:1"
  T.deviceCount T.DeviceCpu `is` 1
  T.deviceAvailable T.DeviceCpu `is` True
  T.currentStream T.cpu >>= fmap T.deviceType . T.streamDevice `is` T.DeviceCpu
  T.synchronize T.cpu >> T.emptyCache T.DeviceCpu
  isInfixOf . ('=' :) <$> T.libtorchVersion <*> T.libtorchConfig `is` True

callByName :: FilePath -> IO ()
callByName fixtures = do
  x <- T.TensorValue <$> floats [1.5]
  let withAlpha = T.callOperatorOptions {T.callOperatorKeywords = ["alpha"]}
  [T.TensorValue total] <- T.callOperatorWith withAlpha "aten::add.Tensor" [x, x, T.IntValue 10]
  pure total `hasElements` [16.5 :: Float]
  [T.TensorValue wide] <- T.callOperator "aten::to.dtype" [x, T.IntValue (T.enumValue T.Float64)]
  pure wide `hasElements` [1.5 :: Double]
  T.loadLibrary (fixtures </> "libmyops.so")
  [T.TensorValue scaled] <- T.callOperator "myops::scale" [x]
  pure scaled `hasElements` [3 :: Float]
  failsSaying T.KindNotImplemented "nothing" (T.callOperator "myops::nothing" [])
