-- | The benchmark program. tests/benchmarks/README.md has its requests and answers.
module Main (main) where

import qualified Calls
import Control.Monad (forM_)
import GHC.Clock (getMonotonicTimeNSec)
import qualified Memory
import qualified Models
import System.Environment (getArgs)
import System.IO (hFlush, stdout)
import qualified Torch as T

timed :: (String -> Int -> IO ()) -> String -> Int -> IO Double
timed works name count = do
  start <- getMonotonicTimeNSec
  works name count >> fromIntegral . subtract start <$> getMonotonicTimeNSec

main :: IO ()
main = do
  arguments <- T.setNumThreads 1 >> getArgs
  answer <- case arguments of
    ["models", path] -> timed <$> Models.works path
    ["memory", path] -> pure (Memory.works path)
    _ -> timed <$> Calls.works
  requests <- map words . lines <$> getContents
  forM_ requests $ \request -> do
    [name, count] <- pure request
    answer name (read count) >>= print >> hFlush stdout
