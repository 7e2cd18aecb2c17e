-- | Fine-tunes ResNet-18 on the "images" and "labels" of a file, and resumes from its checkpoint.
--
-- > cabal run finetune WEIGHTS DATA CHECKPOINT EPOCHS
module Main (main) where

import Control.Monad (forM, forM_, (>=>))
import System.Directory (doesFileExist)
import System.Environment (getArgs)
import System.Exit (die)
import System.IO (hFlush, stdout)
import Text.Printf (printf)
import qualified Torch as T
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer
import Torch.Value (dict, toValue, (.:), (.=))

type Forward = T.Tensor -> IO T.Tensor

layer :: NN.Module -> String -> IO NN.Module -> IO Forward
layer parent name make = Module.forward <$> (make >>= Module.add parent name)

conv :: Int -> Int -> Int -> Int -> IO NN.Module
conv from to size stride = NN.conv2dWith options {NN.conv2dPadding = toValue (size `div` 2)} from to [size]
  where
    options = NN.conv2dOptions {NN.conv2dStride = [stride], NN.conv2dBias = False}

block :: Int -> Int -> Int -> NN.Module -> IO Forward
block from to stride self = do
  first <- (>=>) <$> layer self "conv1" (conv from to 3 stride) <*> layer self "bn1" (NN.batchNorm2d to)
  second <- (>=>) <$> layer self "conv2" (conv to to 3 1) <*> layer self "bn2" (NN.batchNorm2d to)
  let downsample = sequence [conv from to 1 stride, NN.batchNorm2d to] >>= NN.sequential
  shortcut <- if stride == 1 then pure pure else layer self "downsample" downsample
  pure $ \x -> first x >>= T.relu >>= second >>= \y -> shortcut x >>= T.add y >>= T.relu

-- | Adds all the layers but the last to a module, and returns the function that applies them.
features :: NN.Module -> IO Forward
features model = do
  stem <- sequence [layer model "conv1" (conv 3 64 7 2), layer model "bn1" (NN.batchNorm2d 64)]
  stages <- forM (zip3 [1 :: Int ..] [64, 64, 128, 256] [64, 128, 256, 512]) $ \(number, from, to) -> do
    stage <- NN.newModule >>= Module.add model ("layer" ++ show number)
    forM [block from to (to `div` from), block to to 1] (NN.newModule >>= Module.append stage >>=)
  let pool x = T.maxPool2dWith T.maxPool2dOptions {T.maxPool2dStride = [2], T.maxPool2dPadding = [1]} x [3]
      average = (`T.adaptiveAvgPool2d` [1, 1]) >=> T.flattenWith T.flattenOptions {T.flattenStartDim = 1}
  pure (foldr (>=>) average (stem ++ [T.relu, pool] ++ concat stages))

finetune :: FilePath -> FilePath -> FilePath -> Int -> IO ()
finetune weights dataFile checkpoint epochs = do
  examples <- toValue <$> T.loadTensors dataFile
  (images, labels) <- (,) <$> examples .: "images" <*> examples .: "labels"
  (count, highest) <- (,) <$> T.size labels 0 <*> (T.max labels >>= T.itemAs)
  model <- NN.newModule
  body <- features model
  NN.linear 512 1000 >>= Module.add model "fc" >> Module.load model weights
  fc <- T.manualSeed 0 >> NN.linear 512 (highest + 1) >>= Module.setChild model "fc"
  sgd <- Module.parameters model >>= Optim.sgdWith Optim.sgdOptions {Optim.sgdLr = 0.001, Optim.sgdMomentum = 0.9}
  let resume = T.scope $ do
        saved <- T.loadCheckpoint checkpoint
        _ <- saved .: "model" >>= Module.loadStateDict model
        saved .: "optimizer" >>= Optimizer.loadStateDict sgd
        saved .: "epoch" >>= \epoch -> epoch <$ putStrLn ("resuming after epoch " ++ show epoch)
      batches = count `div` 8
  done <- doesFileExist checkpoint >>= \exists -> if exists then resume else pure 0
  forM_ [done + 1 .. epochs] $ \epoch -> T.scope $ do
    order <- T.manualSeed epoch >> T.randperm count
    forM_ [1 .. batches] $ \batch -> T.scope $ do
      rows <- T.narrow order 0 (8 * (batch - 1)) 8
      Optimizer.zeroGrad sgd
      scores <- T.indexSelect images 0 rows >>= body >>= Module.forward fc
      loss <- T.indexSelect labels 0 rows >>= T.crossEntropyLoss scores
      T.backward loss >> Optimizer.step sgd
      number <- T.itemAs loss
      printf "epoch %d batch %d/%d loss %.4f\n" epoch batch batches (number :: Float) >> hFlush stdout
    (state, momenta) <- (,) <$> Module.stateDict model <*> Optimizer.stateDict sgd
    T.saveCheckpoint checkpoint (dict ["model" .= state, "optimizer" .= momenta, "epoch" .= epoch])

main :: IO ()
main = do
  arguments <- getArgs
  case arguments of
    [weights, dataFile, checkpoint, epochs] -> readIO epochs >>= finetune weights dataFile checkpoint
    _ -> die "usage: finetune WEIGHTS DATA CHECKPOINT EPOCHS"
