-- | Trains a character-level LSTM on a text file with Adam, then samples from it.
--
-- > cabal run lstm ../text.txt [STEPS]
module Main (main) where

import Control.Monad (forM_, when)
import qualified Data.Set as Set
import GHC.IO.Encoding (setLocaleEncoding, utf8)
import System.Environment (getArgs)
import System.Exit (die)
import System.IO (hFlush, stdout)
import Text.Printf (printf)
import qualified Torch as T
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer

hidden, window, batch :: Int
(hidden, window, batch) = (64, 32, 16)

-- | Maps a state and [batch, time] characters to [batch, time, alphabet] scores and the next state.
-- The first state is the empty list.
type Forward = [T.Tensor] -> T.Tensor -> IO (T.Tensor, [T.Tensor])

-- | Adds the layers to a module, and returns the function that applies them.
network :: NN.Module -> Int -> IO Forward
network model letters = do
  embed <- NN.embedding letters hidden >>= Module.add model "embed"
  lstm <- NN.lstmWith NN.lstmOptions {NN.lstmBatchFirst = True} hidden hidden >>= Module.add model "lstm"
  output <- NN.linear hidden letters >>= Module.add model "head"
  let from [h, c] = Module.forwardLstmOptions {Module.forwardLstmHidden = Just h, Module.forwardLstmCell' = Just c}
      from _ = Module.forwardLstmOptions
  pure $ \state characters -> do
    (y, h, c) <- Module.forward embed characters >>= Module.forwardLstmWith (from state) lstm
    scores <- Module.forward output y
    pure (scores, [h, c])

train :: Forward -> Optim.Optimizer -> Int -> T.Tensor -> IO ()
train forward optimizer steps text = do
  windows <- T.unfold text 0 (window + 1) 1
  count <- T.size windows 0
  forM_ [1 .. steps] $ \step -> T.scope $ do
    starts <- T.randint count [batch]
    let columns from to = T.getItem windows [T.ByTensor starts, T.Slice from to 1]
    (scores, _) <- columns Nothing (Just (-1)) >>= forward []
    following <- columns (Just 1) Nothing
    loss <- T.transpose scores 1 2 >>= (`T.crossEntropyLoss` following)
    Optimizer.zeroGrad optimizer >> T.backward loss >> Optimizer.step optimizer
    when (step == 1 || step `mod` 50 == 0) $ do
      number <- T.itemAs loss
      printf "step %d loss %.4f\n" step (number :: Float) >> hFlush stdout

sample :: Forward -> Int -> [T.Tensor] -> Int -> IO [Int]
sample _ 0 _ _ = pure []
sample forward count state code = do
  (next, nextState) <- T.scope $ do
    (scores, moved) <- T.fromList [1, 1] [code] >>= forward state
    chances <- T.getItem scores [T.At 0] >>= (`T.mulScalar` 2) >>= (`T.softmax` (-1))
    (,) <$> (T.multinomial chances 1 >>= T.itemAs) <*> T.replaceAll state moved
  (code :) <$> sample forward (count - 1) nextState next

main :: IO ()
main = do
  setLocaleEncoding utf8
  arguments <- getArgs
  (text, steps) <- case arguments of
    [path] -> (,) <$> readFile path <*> pure 300
    [path, steps] -> (,) <$> readFile path <*> readIO steps
    _ -> die "usage: lstm TEXT_FILE [STEPS]"
  let alphabet = Set.fromList text
      codes = map (`Set.findIndex` alphabet) text
  T.manualSeed 0
  model <- NN.newModule
  forward <- network model (length alphabet)
  adam <- Module.parameters model >>= Optim.adamWith Optim.adamOptions {Optim.adamLr = 0.01}
  T.vector codes >>= train forward adam steps
  first : _ <- pure codes
  sampled <- T.noGrad (sample forward 200 [] first)
  putStrLn ("sample:\n" ++ map (`Set.elemAt` alphabet) sampled)
