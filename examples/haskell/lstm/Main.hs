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
import Torch.Infix

hidden, window, batch :: Int
(hidden, window, batch) = (64, 32, 16)

rate, beta1, beta2, epsilon :: Double
(rate, beta1, beta2, epsilon) = (0.01, 0.9, 0.999, 1e-8)

-- | A tensor, and the two running averages that Adam keeps for it.
data Parameter = Parameter {value, mean, square :: T.Tensor}

newParameter :: [Int] -> IO Parameter
newParameter shape = do
  initial <- T.randn shape >>= (`T.mulScalar` 0.1) >>= T.setRequiresGrad
  Parameter initial <$> T.zeros shape <*> T.zeros shape

update :: Int -> Parameter -> IO ()
update step p = do
  Just grad <- T.grad (value p)
  m <- average (mean p) beta1 grad
  v <- T.square grad >>= average (square p) beta2
  change <- m .* rate ./ (T.sqrt v .+ epsilon)
  T.subInPlace (value p) change >>= T.clearGrad
  where
    average running beta new = T.lerpInPlace running new (T.FloatScalar (1 - beta)) ./ (1 - beta ^ step)

data Model = Model {embedding, input, recurrent, output :: Parameter}

-- | Maps [batch, time] characters and a state to [batch, time, alphabet] scores and the next state.
forward :: Model -> T.Tensor -> [T.Tensor] -> IO (T.Tensor, [T.Tensor])
forward model characters state = do
  x <- T.embedding (value (embedding model)) characters
  (y, h, c) <- T.lstm x state (map value [input model, recurrent model]) False 1 0 True False True
  scores <- T.linear y (value (output model))
  pure (scores, [h, c])

emptyState :: Int -> IO [T.Tensor]
emptyState rows = replicate 2 <$> T.zeros [1, rows, hidden]

train :: Model -> T.Tensor -> Int -> IO ()
train model text steps = do
  windows <- T.unfold text 0 (window + 1) 1
  count <- T.size windows 0
  forM_ [1 .. steps] $ \step -> T.scope $ do
    starts <- T.randint count [batch]
    let columns from to = T.getItem windows [T.ByTensor starts, T.Slice from to 1]
    (characters, following) <- (,) <$> columns Nothing (Just (-1)) <*> columns (Just 1) Nothing
    (scores, _) <- emptyState batch >>= forward model characters
    loss <- T.transpose scores 1 2 >>= (`T.crossEntropyLoss` following)
    T.backward loss
    T.noGrad (mapM_ (update step . ($ model)) [embedding, input, recurrent, output])
    when (step == 1 || step `mod` 50 == 0) $ do
      number <- T.itemAs loss
      printf "step %d loss %.4f\n" step (number :: Float) >> hFlush stdout

sample :: Model -> Int -> Int -> [T.Tensor] -> IO [Int]
sample _ 0 _ _ = pure []
sample model count code state = do
  (next, nextState) <- T.scope $ do
    character <- T.fromList [1, 1] [code]
    (scores, moved) <- forward model character state
    chances <- T.getItem scores [T.At 0] >>= (`T.mulScalar` 2) >>= (`T.softmax` (-1))
    (,) <$> (T.multinomial chances 1 >>= T.itemAs) <*> T.replaceAll state moved
  (code :) <$> sample model (count - 1) next nextState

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
      rows count = newParameter [count, hidden]
  T.manualSeed 0
  model <- Model <$> rows (length alphabet) <*> rows (4 * hidden) <*> rows (4 * hidden) <*> rows (length alphabet)
  T.vector codes >>= \tensor -> train model tensor steps
  first : _ <- pure codes
  sampled <- T.noGrad (emptyState 1 >>= sample model 200 first)
  putStrLn ("sample:\n" ++ map (`Set.elemAt` alphabet) sampled)
