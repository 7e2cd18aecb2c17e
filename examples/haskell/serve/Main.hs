-- | Serves sentence embeddings to 32 workers at once. Every fourth sends a text that is too long.
-- docs/models.md shows how Python exports the model.
--
-- > cabal run serve encoder.pt2
module Main (main) where

import Control.Concurrent (forkFinally, newChan, readChan, writeChan)
import Control.Monad (forM_, replicateM_)
import System.Environment (getArgs)
import System.Exit (die)
import Text.Printf (printf)
import qualified Torch as T

embed :: T.ExportedModel -> [Int] -> IO [Float]
embed model tokens = T.scope . T.noGrad $ do
  ids <- T.fromList [1, length tokens] tokens
  mask <- T.onesLike ids
  [embedding] <- T.exportedModelRun model [ids, mask]
  T.toList embedding

-- | Stands in for a tokenizer.
request :: Int -> [Int]
request worker = take (if worker `mod` 4 == 3 then 600 + worker else 3 + worker) [1000 + 7 * worker ..]

main :: IO ()
main = do
  arguments <- getArgs
  model <- case arguments of
    [path] -> T.loadExportedModel path
    _ -> die "usage: serve MODEL.pt2"
  answers <- newChan
  forM_ [0 .. 31] $ \worker ->
    forkFinally (embed model (request worker)) (\answer -> writeChan answers (worker, answer))
  replicateM_ 32 $ do
    (worker, answer) <- readChan answers
    case answer of
      Left failure -> printf "worker %d: error: %s\n" worker (show (show failure))
      Right embedding -> printf "worker %d: %s\n" worker (show embedding)
  T.free model
