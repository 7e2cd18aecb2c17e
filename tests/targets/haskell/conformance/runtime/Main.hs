-- | The loop of the conformance driver. The main thread is bound to one OS thread, as it must be.
module Main (main) where

import Adapter
import Adapters (adapters)
import Control.Concurrent (MVar, forkIO, newEmptyMVar, putMVar, takeMVar)
import Control.Exception (ArithException (Denormal), Handler (..), IOException, catches, throwIO, try)
import Control.Monad (foldM, void, when, (<$!>))
import Data.IORef
import Data.List (union)
import Data.Map (Map)
import qualified Data.Map as Map
import Data.Maybe (fromMaybe)
import System.Environment (getArgs)
import System.Exit (ExitCode (ExitFailure), exitWith)
import System.IO.Unsafe (unsafePerformIO)
import Torch (Value (..))
import qualified Torch as T

call :: String -> [Value] -> IO [Value]
call name = T.callOperator ("conformance::" ++ name)

byName :: Map String Adapter
byName = Map.fromList (actions ++ adapters)
  where
    block :: (IO () -> IO ()) -> Adapter
    block = Plain "body"
    actions =
      [ ("$echo", Plain "value" (pure :: Value -> IO Value)),
        ("$keep", Plain "object" (void . T.keep :: T.Tensor -> IO ())),
        ("$unscope", Plain "object" (void . T.unscope :: T.Tensor -> IO ())),
        ("$start", Plain "count name arguments" start),
        ("$collect", Plain "" T.collect),
        ("$scope", block T.scope),
        ("$no_grad", block T.noGrad),
        ("$enable_grad", block T.enableGrad),
        ("$inference_mode", block T.inferenceMode),
        ("$autocast", Plain "device_type dtype body" (T.autocast :: T.DeviceType -> T.ScalarType -> IO () -> IO ())),
        ("$no_autocast", Plain "device_type body" (T.noAutocast :: T.DeviceType -> IO () -> IO ()))
      ]

tasks :: IORef [MVar [Value]]
tasks = unsafePerformIO (newIORef [])
{-# NOINLINE tasks #-}

start :: Int -> String -> [(String, Value)] -> IO Int
start count name arguments = do
  done <- newEmptyMVar
  let once (results, messages) style =
        either (\failure -> (results, messages `union` [T.errorMessage failure])) (\new -> (new, messages))
          <$!> try (run (byName Map.! name) arguments style)
  _ <- forkIO $ do
    (results, messages) <- foldM once ([], []) [1 .. count]
    putMVar done [ListValue results, ListValue (map StringValue messages)]
  length <$> readIORef tasks <* modifyIORef tasks (++ [done])

step :: String -> [(String, Value)] -> Int -> IO ()
step name arguments style = (report <$> attempt) `catches` handlers >>= void . uncurry call
  where
    attempt = case (name, lookup "object" arguments, lookup "task" arguments) of
      ("$free", Just object, _) -> [] <$ freeHeld object
      ("$join", _, Just (IntValue task)) -> readIORef tasks >>= takeMVar . (!! task) >>= mapM (to ("$hold" `elem` map fst arguments))
      _ -> maybe (fail "no adapter") (\adapter -> run adapter arguments style) (Map.lookup name byName)
    report results = ("report", [ListValue results])
    failed kind message = pure ("report_error", [IntValue (T.enumValue kind), StringValue message])
    handlers =
      [ Handler (\failure -> failed (T.errorKind failure) (T.errorMessage failure)),
        Handler (\own -> failed T.KindRuntime (if own == Denormal then "$raise" else show own)),
        Handler (\failure -> failed T.KindLoad (show (failure :: IOException)))
      ]

-- | Makes the calls that the kit asks for, until it ends the run or a callback.
loop :: IO Value
loop = do
  [StringValue name, DictValue entries, IntValue style] <- call "next" []
  let arguments = [(key, value) | (StringValue key, value) <- entries]
  when (name == "$raise") (throwIO Denormal) -- which nothing else throws
  if name `elem` ["", "$return"]
    then pure (fromMaybe NoneValue (lookup "value" arguments))
    else step name arguments style >> loop

main :: IO ()
main = do
  [library] <- getArgs
  T.loadLibrary library
  writeIORef server $ \token given -> call "report_callback" [token, ListValue given] >> loop
  [IntValue status] <- loop >> call "finish" []
  when (status /= 0) (exitWith (ExitFailure status))
