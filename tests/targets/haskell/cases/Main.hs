-- | The cases that other bindings got wrong, and all that a program needs besides operators.
--
-- usage: cases FIXTURES SCRATCH [GROUP]... It leaves SCRATCH/written.safetensors for PyTorch to read.
module Main (main) where

import qualified Alone
import Check (Case, Skipped (..))
import Control.Exception (displayException, fromException, try)
import Control.Monad (forM_, when)
import Data.Maybe (catMaybes)
import qualified Errors
import qualified Files
import qualified Lifetimes
import qualified Runtime
import qualified Scripts
import System.Environment (getArgs)
import System.Exit (die, exitFailure)
import System.IO (BufferMode (LineBuffering), hSetBuffering, hSetEncoding, stdout, utf8)
import Text.Printf (printf)
import qualified Threads
import qualified Torch as T
import qualified Values

main :: IO ()
main = do
  arguments <- getArgs
  case arguments of
    ["--alone", fixtures, name] -> Alone.runChild fixtures name
    fixtures : scratch : only -> runGroups fixtures scratch only
    _ -> die "usage: cases FIXTURES SCRATCH [GROUP]..."

runGroups :: FilePath -> FilePath -> [String] -> IO ()
runGroups fixtures scratch only = do
  hSetBuffering stdout LineBuffering >> hSetEncoding stdout utf8
  T.setNumThreads 1
  let groups =
        [ ("values", Values.cases),
          ("errors", Errors.cases),
          ("runtime", Runtime.cases fixtures),
          ("files", Files.cases fixtures scratch),
          ("scripts", Scripts.cases fixtures),
          ("threads", Threads.cases),
          ("lifetimes", Lifetimes.cases),
          ("memory", Lifetimes.memoryCases fixtures),
          ("bounds", Alone.boundCases fixtures),
          ("exit", Alone.exitCases fixtures)
        ]
  forM_ only $ \name -> when (name `notElem` map fst groups) (die ("there is no group " ++ name))
  outcomes <- catMaybes <$> mapM run (concat [cases | (name, cases) <- groups, null only || name `elem` only])
  printf "cases: %d ok, %d wrong\n" (length (filter id outcomes)) (length (filter not outcomes))
  when (null outcomes || not (and outcomes)) exitFailure

-- | Whether it passed, unless it was skipped.
run :: Case -> IO (Maybe Bool)
run (name, body) = try body >>= either failed (\() -> Just True <$ putStrLn ("ok " ++ name))
  where
    failed problem = case fromException problem of
      Just (Skipped reason) -> Nothing <$ putStrLn ("# skipped " ++ name ++ ": " ++ reason)
      Nothing -> Just False <$ putStrLn ("FAILED " ++ name ++ ": " ++ displayException problem)
