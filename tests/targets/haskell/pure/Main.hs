{-# LANGUAGE DeriveAnyClass #-}
{-# LANGUAGE DeriveGeneric #-}
{-# LANGUAGE TypeApplications #-}

-- | Torch.Pure. It fixes the default dtype, so these cases have a process of their own.
module Main (main) where

import Control.Concurrent (forkIO, newEmptyMVar, putMVar, takeMVar)
import Control.Exception (evaluate, try)
import Control.Monad (foldM, forM, replicateM_, unless, void)
import Data.List (isInfixOf)
import GHC.Generics (Generic)
import GHC.Stack (HasCallStack)
import System.Timeout (timeout)
import qualified Torch as T
import qualified Torch.Autodiff as Autodiff
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer
import Torch.Pure (matmul, toDouble)
import qualified Torch.Pure as P

data Linear = Linear {weight, bias :: P.Tensor} deriving (Generic, P.Parameters)

data Net = Net {qProj :: Linear, layers :: [Linear], width :: Int, extra :: Maybe (P.Tensor, P.Tensor)}
  deriving (Generic, P.Parameters)

is :: (HasCallStack, Eq a, Show a) => a -> a -> IO ()
is got wanted = unless (got == wanted) (error (show got ++ " is not " ++ show wanted))

infix 0 `is`

refuses :: HasCallStack => String -> IO a -> IO ()
refuses text action = try action >>= either (\e -> (text `isInfixOf` T.errorMessage e, text) `is` (True, text)) accepted
  where
    accepted _ = error ("no error with " ++ text)

floats :: P.Tensor -> [Float]
floats = P.toList

vector :: [Float] -> P.Tensor
vector = P.tensor

main :: IO ()
main = do
  T.setNumThreads 1
  sequence_ [writes, scopes, modes, literals, interruptions, gradients, records, optimisers, garbage]
  putStrLn "done"

writes :: IO ()
writes = do
  x <- T.ones [2]
  frozen <- P.freeze x
  let later = frozen + 1
  P.thaw frozen >>= T.zeroInPlace >> void (T.zeroInPlace x)
  floats later `is` [2, 2]
  refuses "index" (evaluate (frozen P.! [T.ByTensor x]))

scopes :: IO ()
scopes = do
  (early, late) <- T.scope $ do
    frozen <- T.ones [2] >>= P.freeze
    (\sum' -> (sum', frozen * 3)) <$> evaluate (frozen + 1)
  (floats early, floats late) `is` ([2, 2], [3, 3])

modes :: IO ()
modes = do
  x <- T.inferenceMode (T.ones [2, 2] >>= P.freeze)
  T.autocast T.DeviceCpu T.Bfloat16 (evaluate (P.dtype (x `matmul` x))) >>= (`is` T.Float32)
  T.inferenceMode (evaluate (P.grad (\w -> P.sum (w * x)) (x + 1))) >>= (`is` [1, 1, 1, 1]) . floats
  T.noGrad (evaluate (P.grad (\w -> w * w) 3)) >>= (`is` 6) . toDouble
  refuses "pure tensors" (T.setDefaultDtype T.Float64)
  T.setDefaultDtype T.Float32
  input <- T.ones [1]
  refuses "transform" (Autodiff.grad (mapM (\each -> each <$ P.freeze each)) [input])
  refuses "cannot record" (T.exportModel (mapM (\each -> each <$ P.freeze each)) [[input]])

literals :: IO ()
literals = do
  let half = P.toDtype (P.tensor (3 :: Float)) T.Float16
  map P.dtype [0.5 * half, sqrt 2 * half + pi, 0.5 * P.arange 3, 2 * P.arange 3] `is` [T.Float16, T.Float16, T.Float32, T.Int64]
  floats (signum (vector [-2, 3]) * abs (negate (vector [1, 4])) / 2 + 2 ** vector [1, 2]) `is` [1.5, 6]
  floats (P.clampWith P.clampOptions {P.clampMax' = Just 1} (vector [0, 5])) `is` [0, 1]
  floats (P.linearWith P.linearOptions {P.linearBias = Just (vector [1])} (vector [2]) (P.tensor [[3 :: Float]])) `is` [7]
  show (vector [1, 2]) `is` "tensor([1., 2.])"

-- | A timeout, or the thread that met it, must not become a part of the value.
interruptions :: IO ()
interruptions = do
  start <- T.eye 200 >>= P.freeze
  let slow = P.grad (\w -> P.sum (iterate (matmul w) w !! 200)) start
      finish tries = timeout 300 (evaluate slow) >>= maybe (if tries < 20 then finish (tries + 1) else pure tries) (\_ -> pure tries)
  tries <- T.scope (T.noGrad (finish (0 :: Int)))
  tries > 0 `is` True
  boxes <- forM [1 .. 4 :: Int] $ \_ -> newEmptyMVar >>= \box -> box <$ forkIO (putMVar box $! toDouble (P.max slow))
  mapM takeMVar boxes >>= (`is` replicate 4 201)

gradients :: IO ()
gradients = do
  let cube x = x * x * x
  map (toDouble . ($ 2)) (take 5 (iterate P.grad cube)) `is` [8, 12, 12, 6, 0]
  -- The inner derivative must not take the outer variable for its own.
  toDouble (P.grad (\x -> x * P.grad (x +) 1) 3) `is` 1
  toDouble (P.grad (\x -> x * P.grad (x *) x) 3) `is` 6
  let x = vector [3]
  floats (P.grad (\y -> P.sum (x * y)) x) `is` [3]
  refuses "one number" (evaluate (P.grad id (vector [1, 2])))
  refuses "no gradient" (evaluate (P.grad P.sum (P.arange 2)))

records :: IO ()
records = do
  let linear = Linear (P.ones [1, 2]) (vector [5])
      net = Net linear [linear] 2 (Just (vector [1], vector [2]))
      slopes = P.grad (\own -> P.sum (weight (qProj own) * 3)) net
  map fst (P.namedParameters net) `is` ["q_proj.weight", "q_proj.bias", "layers.0.weight", "layers.0.bias", "extra.0", "extra.1"]
  (width slopes, map (floats . snd) (P.namedParameters slopes)) `is` (2, [[3, 3], [0], [0, 0], [0], [0], [0]])
  refuses "same number" (evaluate (P.zipParametersWith (+) net net {extra = Nothing}))
  layer <- NN.linear 2 1
  mapM_ (\path -> P.saveParameters path linear >> Module.load layer path) ["pure.pt", "pure.safetensors"]
  Module.parameter layer "bias" >>= T.toList @Float >>= (`is` [5])
  loaded <- P.loadParameters "pure.safetensors" (P.mapParameters (`P.toDtype` T.Float64) linear)
  P.toList @Double (bias loaded) `is` [5]
  refuses "missing keys: q_proj.weight" (P.loadParameters "pure.pt" net)
  refuses "shape [1,2], not [3]" (P.loadParameters "pure.pt" linear {weight = P.ones [3]})

-- | A record takes the steps that the same optimiser takes in IO.
optimisers :: IO ()
optimisers = do
  layer <- NN.linear 3 2
  x <- T.randn [4, 3]
  [w, b, input] <- Module.parameters layer >>= mapM P.freeze . (++ [x])
  adam <- Module.parameters layer >>= Optim.adam
  replicateM_ 5 $ Optimizer.zeroGrad adam >> Module.forward layer x >>= T.square >>= T.sum >>= T.backward >> Optimizer.step adam
  trainer <- P.newTrainer Optim.adam (Linear w b)
  let loss (Linear w' b') = P.sum (P.square (P.linearWith P.linearOptions {P.linearBias = Just b'} input w'))
  trained <- foldM (\model _ -> P.step trainer model (P.grad loss model)) (Linear w b) [1 .. 5 :: Int]
  Module.parameter layer "weight" >>= T.toList @Float >>= (`is` floats (weight trained))

-- | No graph leads from one step to the one before.
garbage :: IO ()
garbage = do
  before <- T.collect >> T.liveBytes
  final <- foldM (\w _ -> evaluate (w - 0.1 * P.grad (\v -> P.sum (v * v)) w)) (P.ones [250000]) [1 .. 50 :: Int]
  after <- T.collect >> T.liveBytes
  (after - before < 3000000, P.shape final) `is` (True, [250000])
