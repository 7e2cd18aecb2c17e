-- | usage: stress SEED FOLDER. tests/bindings/test_stress.py describes it.
module Main (main) where

import Control.Concurrent (forkFinally, newEmptyMVar, putMVar, takeMVar, threadDelay)
import Control.Exception (throwIO, try)
import Control.Monad (forM, forM_, replicateM, replicateM_, unless, void, when, zipWithM)
import Data.IORef (atomicModifyIORef', atomicWriteIORef, newIORef, readIORef)
import GHC.Clock (getMonotonicTime)
import System.Environment (getArgs)
import System.Exit (die)
import qualified Torch as T
import qualified Torch.LRScheduler as LRScheduler
import qualified Torch.LRScheduler.Scheduler as Scheduler
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer

-- | Gives a number below this one. It also pauses, after which the task may be on another OS thread.
type Choose = Int -> IO Int

width :: Num a => a
width = 128

newChoose :: Int -> IO Choose
newChoose seed = do
  state <- newIORef seed
  let next = atomicModifyIORef' state (\old -> ((old * 48271 + 1) `mod` 2147483647, old))
  pure (\count -> next >>= threadDelay . (`mod` 300) >> (`mod` count) <$> next)

newVersion :: Double -> IO NN.Module
newVersion version = do
  model <- sequence [NN.embedding 1 width, NN.linearWith NN.linearOptions {NN.linearBias = False} width width] >>= NN.sequential
  Module.parameters model >>= mapM_ (`NN.initConstant` version)
  pure model

requireOneOf :: Double -> [Double] -> T.Tensor -> IO ()
requireOneOf unit multiples x = do
  [least, most] <- forM [T.min, T.max] (\reduce -> reduce x >>= (`T.toDtype` T.Float64) >>= T.itemAs)
  unless (least == most && least / unit `elem` multiples) (die ("versions are mixed: " ++ show (least, most)))

promptly :: IO a -> IO ()
promptly write = do
  began <- getMonotonicTime
  ended <- write >> getMonotonicTime
  when (ended - began > 20) (die "a writer has waited too long")

-- | Returns an action that waits for the task.
start :: Int -> (Choose -> IO ()) -> IO (IO ())
start seed task = do
  done <- newEmptyMVar
  _ <- forkFinally (newChoose seed >>= task) (putMVar done)
  pure (takeMVar done >>= either throwIO pure)

train :: NN.Module -> T.Tensor -> FilePath -> Choose -> IO ()
train untrained batch path choose = do
  model <- Module.deepCopy untrained
  first : rest <- Module.children model
  adam <- Module.parameters model >>= Optim.adam
  schedule <- LRScheduler.exponentialLr adam 0.95
  replicateM_ 40 $ do
    Optimizer.zeroGrad adam
    trunk <- Module.forward first batch
    forM rest (\branch -> choose 1 >> Module.forward branch trunk) >>= T.stack >>= T.square >>= T.sum >>= T.backward
    Optimizer.step adam
    Scheduler.step schedule
  Module.save model path

main :: IO ()
main = do
  [seedText, folder] <- getArgs
  seed <- readIO seedText
  let file name number = folder ++ "/" ++ name ++ show (number :: Int) ++ ".pt"
  T.manualSeed seed
  untrained <- replicateM 5 (NN.linear 8 8) >>= NN.sequential
  batch <- T.randn [4, 8]
  tokens <- T.randint 1 [width]
  served <- newVersion 1
  versions <- mapM newVersion [1, 2, 3]
  forM_ (zip [0 ..] versions) (\(number, version) -> Module.save version (file "version" number))
  isOver <- newIORef False

  let ask model = T.noGrad $ do
        answer <- Module.forward model tokens
        T.requiresGrad answer >>= (`when` die "an answer has a graph")
        requireOneOf width [1, 4, 9] answer
      serve choose = replicateM_ 8 (ask served) >> choose 1 >> readIORef isOver >>= (`unless` serve choose)
      hook choose = do
        table <- Module.parameter served "0.weight"
        added <- T.registerHook table (pure . Just)
        loss <- Module.forward served tokens >>= T.sum
        outcome <- choose 1 >> try (T.autogradGrad [loss] [table])
        case outcome of
          Left failure -> unless (T.errorKind failure == T.KindRuntime) (throwIO failure)
          Right gradients -> mapM_ (requireOneOf (width * width) [1, 2, 3]) gradients
        T.hookRemove added
      reload choose = do
        (version, way) <- (,) <$> choose 3 <*> choose 2
        state <- Module.stateDict (versions !! version)
        promptly ([Module.load served (file "version" version), void (Module.loadStateDict served state)] !! way)
      move choose = choose 2 >>= promptly . Module.toDtype served . ([T.Float32, T.Float64] !!)
      save _ = do
        other <- Module.deepCopy served
        ask other
        Module.save served (file "saved" 0)
        Module.load other (file "saved" 0)
        ask other
      collect choose = choose 1 >> T.collect
      rounds = map (replicateM_ 60 .) [hook, hook, reload, move, save, collect :: Choose -> IO ()]

  workers <- zipWithM start [100 * seed ..] (map (train untrained batch . file "trained") [0, 1] ++ rounds)
  servers <- mapM (`start` serve) [seed .. seed + 2]
  sequence_ workers
  atomicWriteIORef isOver True
  sequence_ servers
