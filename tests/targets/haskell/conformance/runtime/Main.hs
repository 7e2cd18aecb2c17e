-- | The loop of the conformance driver. The main thread is bound to one OS thread, as it must be.
module Main (main) where

import Adapter (Adapter, run)
import Adapters (adapters)
import Control.Exception (Handler (..), IOException, catches)
import Control.Monad (unless, when)
import Data.Map (Map)
import qualified Data.Map as Map
import System.Environment (getArgs)
import System.Exit (ExitCode (ExitFailure), exitWith)
import Torch (Value (..))
import qualified Torch as T

call :: String -> [Value] -> IO [Value]
call name = T.callOperator ("conformance::" ++ name)

byName :: Map String Adapter
byName = Map.fromList adapters

-- | Returns whether there was a call to make.
step :: IO Bool
step = T.scope $ do
  [StringValue name, DictValue entries, IntValue style] <- call "next" []
  let attempt = case Map.lookup name byName of
        Nothing -> fail "no adapter"
        Just adapter -> run adapter [(key, value) | (StringValue key, value) <- entries] style
      failed kind message = pure ("report_error", [IntValue (T.enumValue kind), StringValue message])
  unless (null name) $ do
    (verdict, values) <-
      fmap (\results -> ("report", [ListValue results])) attempt
        `catches` [ Handler (\failure -> failed (T.errorKind failure) (T.errorMessage failure)),
                    Handler (\failure -> failed T.KindLoad (show (failure :: IOException)))
                  ]
    () <$ call verdict values
  pure (not (null name))

main :: IO ()
main = do
  [library] <- getArgs
  T.loadLibrary library
  let loop = step >>= (`when` loop)
  loop
  [IntValue status] <- call "finish" []
  when (status /= 0) (exitWith (ExitFailure status))
