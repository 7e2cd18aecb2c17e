{-# OPTIONS_GHC -O #-}

-- | The works of tests/benchmarks/model_works.py.
module Models (works) where

import Control.Monad (foldM, replicateM, replicateM_, when, zipWithM, (>=>))
import Data.Bifunctor (second)
import Data.IORef (newIORef, readIORef, writeIORef)
import qualified Torch as T
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer

type Work = IO T.Tensor

-- | The keys and the values of the tokens so far.
type Cache = (T.Tensor, T.Tensor)

vocabulary, width, heads, layers, tokens :: Int
(vocabulary, width, heads, layers, tokens) = (512, 128, 4, 4, 64)

sequential :: [IO NN.Module] -> IO NN.Module
sequential = sequence >=> NN.sequential

decoderBlock :: IO (T.Tensor -> Cache -> IO (T.Tensor, Cache))
decoderBlock = do
  [attentionNorm, mlpNorm] <- replicateM 2 (NN.layerNorm [width])
  qkv <- NN.linear width (3 * width)
  projection <- NN.linear width width
  mlp <- sequential [NN.linear width (4 * width), NN.gelu, NN.linear (4 * width) width]
  let extend past next = T.catWith T.catOptions {T.catDim = 2} [past, next] >>= T.replace past
  pure $ \x (oldKeys, oldValues) -> do
    packed <- Module.forward attentionNorm x >>= Module.forward qkv >>= (`T.view` [1, 3 * heads, 1, -1])
    [q, k, v] <- T.chunkWith T.chunkOptions {T.chunkDim = 1} packed 3
    (keys, values) <- (,) <$> extend oldKeys k <*> extend oldValues v
    mixed <- T.scaledDotProductAttention q keys values
    y <- T.reshape mixed [1, width] >>= Module.forward projection >>= T.add x
    z <- Module.forward mlpNorm y >>= Module.forward mlp >>= T.add y
    pure (z, (keys, values))

generation :: IO Work
generation = do
  [words', places] <- mapM (`NN.embedding` width) [vocabulary, tokens]
  blocks <- replicateM layers decoderBlock
  head' <- sequential [NN.layerNorm [width], NN.linear width vocabulary]
  let embed table index = T.vector [index :: Int] >>= Module.forward table
      through x [] = pure (x, [])
      through x ((block, cache) : rest) = do
        (y, longer) <- block x cache
        second (longer :) <$> through y rest
      step (token, oldScores, oldCaches) place = T.scope $ do
        x <- embed words' token >>= \word -> embed places place >>= T.add word
        (y, caches) <- through x (zip blocks oldCaches)
        scores <- Module.forward head' y >>= T.replace oldScores
        next <- T.argmax scores >>= T.itemAs
        pure (next, scores, caches)
      empty = T.zeros [1, heads, 0, width `div` heads]
  pure $ do
    start <- (,,) 0 <$> T.zeros [0] <*> replicateM layers ((,) <$> empty <*> empty)
    (_, scores, _) <- foldM step start [0 .. tokens - 1]
    pure scores

convolution :: Int -> Int -> Int -> Int -> IO NN.Module
convolution from to size stride = sequential [NN.conv2dWith options from to [size], NN.batchNorm2d to]
  where
    options =
      NN.conv2dOptions {NN.conv2dStride = [stride], NN.conv2dPadding = T.IntValue (size `div` 2), NN.conv2dBias = False}

relu :: IO NN.Module
relu = NN.reluWith NN.reluOptions {NN.reluInplace = True}

residualBlock :: Int -> Int -> IO (T.Tensor -> IO T.Tensor)
residualBlock from to = do
  let stride = to `div` from
  path <- sequential [convolution from to 3 stride, relu, convolution to to 3 1]
  shortcut <- if stride == 1 then NN.identity else convolution from to 1 stride
  mapM_ Module.eval [path, shortcut]
  pure $ \x -> do
    y <- Module.forward path x
    Module.forward shortcut x >>= T.addInPlace y >>= T.reluInPlace

classification :: IO Work
classification = do
  let pool = NN.maxPool2dWith NN.maxPool2dOptions {NN.maxPool2dStride = Just [2], NN.maxPool2dPadding = [1]} [3]
      widths = [64, 64, 64, 128, 128, 256, 256, 512, 512]
  stem <- sequential [convolution 3 64 7 2, relu, pool]
  Module.eval stem
  blocks <- zipWithM residualBlock widths (drop 1 widths)
  head' <- sequential [NN.adaptiveAvgPool2d [1], NN.flatten, NN.linear 512 1000]
  image <- T.randn [1, 3, 224, 224]
  pure (Module.forward stem image >>= foldr (>=>) (Module.forward head') blocks)

pointwise :: IO Work
pointwise = do
  x <- T.randn [10000000]
  pure (T.mulScalar x 2 >>= (`T.add` x) >>= T.relu)

training :: IO T.Tensor -> [IO NN.Module] -> IO Work
training input parts = do
  (x, model) <- (,) <$> input <*> sequential parts
  y <- T.shape x >>= T.randint 10 . take 1
  (adam, criterion) <- (,) <$> (Module.parameters model >>= Optim.adamw) <*> NN.crossEntropyLoss
  pure $ do
    Optimizer.zeroGrad adam
    loss <- Module.forward model x >>= \scores -> Module.forwardLoss criterion scores y
    loss <$ (T.backward loss >> Optimizer.step adam)

cnn :: IO Work
cnn = training (T.randn [16, 1, 28, 28]) (stage 1 16 ++ stage 16 32 ++ [NN.flatten, NN.linear 1568 10])
  where
    padded = NN.conv2dOptions {NN.conv2dPadding = T.IntValue 1}
    stage from to = [NN.conv2dWith padded from to [3], NN.batchNorm2d to, NN.relu, NN.maxPool2d [2]]

transformer :: IO Work
transformer = training (T.randint 100 [8, 32]) [NN.embedding 100 64, layer, layer, NN.flatten, NN.linear 2048 10]
  where
    layer = NN.transformerEncoderLayerWith options 64 4
    options =
      NN.transformerEncoderLayerOptions
        { NN.transformerEncoderLayerDimFeedforward = 128,
          NN.transformerEncoderLayerBatchFirst = True
        }

works :: FilePath -> IO (String -> Int -> IO ())
works path = do
  current <- newIORef (fail "no model has been made")
  let inference = [("generate", generation), ("resnet", classification), ("pointwise", pointwise)]
  pure $ \name count -> do
    Just make <- pure (lookup name (inference ++ [("cnn", cnn), ("transformer", transformer)]))
    when (count == 0) (T.manualSeed 0 >> make >>= writeIORef current)
    work <- readIORef current
    (if name `elem` map fst inference then T.inferenceMode else id) $ do
      replicateM_ (max count 1) (T.scope work)
      when (count == 0) (work >>= \result -> T.saveSafetensors path [("result", result)])
