-- | The cases that other bindings got wrong, and all that a program needs besides operators.
--
-- usage: cases FIXTURES SCRATCH [GROUP]. It leaves SCRATCH/written.safetensors for PyTorch to read.
module Main (main) where

import Check (Case)
import Control.Exception (SomeException, displayException, try)
import Control.Monad (when)
import qualified Errors
import qualified Files
import qualified Lifetimes
import qualified Runtime
import System.Environment (getArgs)
import System.Exit (exitFailure)
import System.IO (BufferMode (LineBuffering), hSetBuffering, hSetEncoding, stdout, utf8)
import Text.Printf (printf)
import qualified Threads
import qualified Torch as T
import qualified Values

main :: IO ()
main = do
  fixtures : scratch : only <- getArgs
  hSetBuffering stdout LineBuffering >> hSetEncoding stdout utf8
  T.setNumThreads 1
  let groups =
        [ ("values", Values.cases),
          ("errors", Errors.cases),
          ("runtime", Runtime.cases fixtures),
          ("files", Files.cases fixtures scratch),
          ("threads", Threads.cases),
          ("lifetimes", Lifetimes.cases),
          ("memory", Lifetimes.memoryCases fixtures)
        ]
  outcomes <- mapM run (concat [cases | (name, cases) <- groups, null only || name `elem` only])
  printf "cases: %d ok, %d wrong\n" (length (filter id outcomes)) (length (filter not outcomes))
  when (null outcomes || not (and outcomes)) exitFailure

run :: Case -> IO Bool
run (name, body) = try body >>= either failed (\() -> True <$ putStrLn ("ok " ++ name))
  where
    failed problem = False <$ putStrLn ("FAILED " ++ name ++ ": " ++ displayException (problem :: SomeException))
