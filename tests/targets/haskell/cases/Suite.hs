-- | What only Haskell can get wrong. The conformance kit has the cases that every language shares.
--
-- FIXTURES is the folder of files that PyTorch wrote. The arguments are hspec's.
module Suite (main) where

import qualified Alone
import qualified Callbacks
import Check (Case)
import qualified Checkpoints
import Control.Concurrent (rtsSupportsBoundThreads)
import Control.Monad (forM_)
import qualified Cuda
import qualified Errors
import qualified Lifetimes
import qualified Notation
import qualified Sharing
import System.Environment (getArgs, getEnv)
import System.IO (hSetEncoding, stdout, utf8)
import Test.Hspec (describe, hspec, it)
import qualified Threads
import qualified Torch as T
import qualified Values

main :: IO ()
main = do
  arguments <- getArgs
  case arguments of
    ["--alone", fixtures, name] -> Alone.runChild fixtures name
    _ -> do
      hSetEncoding stdout utf8
      T.setNumThreads 1
      chosen <- groups <$> getEnv "FIXTURES" <*> getEnv "TMPDIR"
      hspec . forM_ chosen $ \(name, cases) -> describe name (mapM_ (uncurry it) cases)

-- | Without @-threaded@, only the groups that it could change.
groups :: FilePath -> FilePath -> [(String, [Case])]
groups fixtures scratch =
  [("threads", Threads.cases), ("lifetimes", Lifetimes.cases), ("sharing", Sharing.cases)]
    ++ if not rtsSupportsBoundThreads
      then [("callbacks", Callbacks.unthreadedCases)]
      else
        [ ("values", Values.cases),
          ("notation", Notation.cases),
          ("errors", Errors.cases),
          ("checkpoints", Checkpoints.cases scratch),
          ("callbacks", Callbacks.cases),
          ("cuda", Cuda.cases),
          ("bounds", Alone.boundCases fixtures),
          ("exit", Alone.exitCases fixtures)
        ]
