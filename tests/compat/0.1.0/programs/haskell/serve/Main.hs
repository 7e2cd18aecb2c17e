-- | Serves an exported model to 32 workers at once. Every fourth sends a request of the wrong size.
--
-- > cabal run serve model.pt2
module Main (main) where

import Control.Concurrent (forkFinally, newChan, readChan, writeChan)
import Control.Monad (forM_, replicateM_)
import System.Environment (getArgs)
import System.Exit (die)
import Text.Printf (printf)
import qualified Torch as T

predict :: T.ExportedModel -> [Float] -> IO Float
predict model features = T.scope $ do
  input <- T.fromList [1, length features] features
  [score] <- T.exportedModelRun model [input]
  T.itemAs score

request :: Int -> [Float]
request worker = replicate (if worker `mod` 4 == 3 then 100 + worker else 8) (fromIntegral worker)

main :: IO ()
main = do
  arguments <- getArgs
  model <- case arguments of
    [path] -> T.loadExportedModelWith T.loadExportedModelOptions {T.loadExportedModelRunners = 4} path
    _ -> die "usage: serve MODEL.pt2"
  answers <- newChan
  forM_ [0 .. 31] $ \worker ->
    forkFinally (predict model (request worker)) (\answer -> writeChan answers (worker, answer))
  replicateM_ 32 $ do
    (worker, answer) <- readChan answers
    case answer of
      Left failure -> printf "worker %d: error: %s\n" worker (show (show failure))
      Right score -> printf "worker %d: %.6f\n" worker score
  T.free model
