-- | Cases that need a process to themselves: bounds on memory and threads, and the way that it ends.
module Alone (boundCases, exitCases, runChild) where

import Check
import Control.Concurrent
import Control.Exception (evaluate, try)
import Control.Monad
import qualified Data.ByteString as Bytes
import Data.IORef (mkWeakIORef, newIORef)
import GHC.Stats (getRTSStats, major_gcs)
import System.Environment (getExecutablePath)
import System.Exit (ExitCode (..), exitWith)
import System.FilePath ((</>))
import System.IO (readFile')
import System.Info (os)
import System.Mem (performGC)
import System.Posix.Resource
import System.Process (readProcessWithExitCode)
import System.Timeout (timeout)
import qualified Torch as T

boundCases :: FilePath -> [Case]
boundCases fixtures =
  [(name, onLinux (child fixtures [] ExitSuccess name)) | (name, _) <- bounds]
    ++ [ (name ++ ", with the non-moving collector", onLinux (child fixtures ["-xn"] ExitSuccess name))
         | name <- ["old garbage", "many workers", "workers killed while they wait"]
       ]
  where
    onLinux action = if os == "linux" then action else skip "it reads Linux's /proc"

exitCases :: FilePath -> [Case]
exitCases fixtures =
  [(name ++ ", ten times", replicateM_ 5 (twice (child fixtures [] ownStatus name))) | (name, _) <- exits fixtures]
  where
    twice = inParallel . replicate 2

runChild :: FilePath -> String -> IO ()
runChild fixtures name = maybe (fail ("no case " ++ name)) id (lookup name (bounds ++ exits fixtures))

-- | The time limit only turns a hang into a failure.
child :: FilePath -> [String] -> ExitCode -> String -> IO ()
child fixtures options expected name = do
  program <- getExecutablePath
  let arguments = ["--alone", fixtures, name, "+RTS", "-T", "-I0"] ++ options
  outcome <- timeout 180000000 (readProcessWithExitCode program arguments "")
  holds ("it ended with " ++ show outcome) (fmap (\(status, _, _) -> status) outcome == Just expected)

bounds :: [Case]
bounds =
  [ ("many workers", growsBy 1000 (workers 16 (replicateM_ 30 (dropped 16)))),
    ("scoped workers", growsBy 500 (workers 32 (replicateM_ 100 (T.scope (dropped 4))))),
    ("old garbage", growsBy 600 (replicateM_ 25 (replicateM 4 (T.ones [4 * mega]) >>= \xs -> performGC >> T.cat xs))),
    ("small tensors that grow", growsBy 500 (replicateM_ 40 (T.ones [1] >>= (`T.resizeInPlace` [16 * mega]) >>= T.zeroInPlace))),
    ("no needless collections", noNeedlessCollections),
    ("garbage beside a large heap", besideALargeHeap),
    ("full memory", fullMemory),
    ("hooks that capture their layer's input", capturingHooks),
    ("state that a loop keeps, inside a scope", keptState),
    ("hooks that wait for another thread", waitingHooks),
    ("finalizers that call", finalizersThatCall),
    ("workers killed while they wait", killedWorkers),
    ("heavy calls hold few threads", fewThreads)
  ]

mega :: Int
mega = 1024 * 1024

-- | Makes that many megabytes of garbage.
dropped :: Int -> IO ()
dropped megabytes = void (T.ones [megabytes * mega `div` 4])

workers :: Int -> IO a -> IO ()
workers count = void . inParallel . replicate count

processStatus :: String -> IO Int
processStatus key = do
  _ : figure : _ <- dropWhile (/= key) . words <$> readFile' "/proc/self/status"
  readIO figure

-- | The action must raise the peak of resident memory by at most that many megabytes.
growsBy :: Int -> IO () -> IO ()
growsBy limit action = do
  before <- T.ones [1] >>= T.free >> processStatus "VmRSS:"
  peak <- action >> processStatus "VmHWM:"
  holds ("memory grew by " ++ show ((peak - before) `div` 1024) ++ " MB") (peak - before <= limit * 1024)

besideALargeHeap :: IO ()
besideALargeHeap = do
  heap <- forM [1 .. 100] (evaluate . Bytes.replicate mega)
  growsBy 1024 (replicateM_ 20000 (dropped 4))
  pure (map Bytes.last heap) `is` [1 .. 100]

noNeedlessCollections :: IO ()
noNeedlessCollections = do
  weight <- T.ones [4 * mega] >>= T.setRequiresGrad
  before <- performGC >> major_gcs <$> getRTSStats
  replicateM_ 60 . T.scope $ T.clearGrad weight >> T.dot weight weight >>= T.backward >> T.grad weight
  after <- major_gcs <$> getRTSStats
  holds (show (after - before) ++ " collections, with no garbage") (after - before <= 1)

-- A call by name cannot be repeated, so it must collect where it is.
fullMemory :: IO ()
fullMemory = do
  x <- T.TensorValue <$> T.ones [32 * mega]
  garbage <- T.collect >> T.ones [50 * mega]
  performGC >> performGC >> pure garbage `hasShape` [50 * mega]
  mapped <- processStatus "VmSize:"
  let limit = ResourceLimit (toInteger (mapped * 1024 + 100 * mega))
  setResourceLimit ResourceTotalMemory (ResourceLimits limit limit)
  length <$> T.callOperator "aten::neg" [x] `is` 1
  fails T.KindOutOfMemory (T.ones [200 * mega])

capturingHooks :: IO ()
capturingHooks = do
  weight <- T.ones [mega `div` 2] >>= T.setRequiresGrad
  let layer input = T.exp input >>= T.log >>= \x -> x <$ T.registerHook x (\gradient -> Just <$> T.viewAs gradient input)
  growsBy 500 (replicateM_ 60 (foldr1 (>=>) (replicate 16 layer) weight >>= T.sum >>= T.backward))

keptState :: IO ()
keptState = growsBy 500 . T.scope $ do
  first <- T.ones [2 * mega]
  foldM (\state _ -> T.scope (T.addScalar state 1 >>= T.keep)) first [1 .. 150 :: Int] >>= T.max `hasElements` [151 :: Float]

-- Each hook needs a heavy call of another thread's, while its own backward pass is under way.
waitingHooks :: IO ()
waitingHooks = do
  T.setHeavyCallLimit 2
  requests <- newChan
  _ <- forkIO (forever (join (readChan requests)))
  workers 6 $ do
    weight <- T.ones [mega] >>= T.setRequiresGrad
    doubled <- newEmptyMVar
    _ <- T.registerHook weight $ \gradient ->
      writeChan requests (T.mulScalar gradient 2 >>= putMVar doubled) >> Just <$> takeMVar doubled
    replicateM_ 20 (T.sum weight >>= T.backward)
    T.grad weight >>= maybe (fail "no gradient") T.max `hasElements` [40 :: Float]

finalizersThatCall :: IO ()
finalizersThatCall = growsBy 500 $ do
  T.setMemoryBudget (32 * mega)
  done <- newEmptyMVar
  workers 4 . replicateM_ 5 $ do
    _ <- newIORef () >>= (`mkWeakIORef` (dropped 40 >> T.collect >> putMVar done ()))
    dropped 40
  T.collect >> replicateM_ 20 (takeMVar done)

killedWorkers :: IO ()
killedWorkers = growsBy 300 $ do
  T.setMemoryBudget (8 * mega) >> T.setHeavyCallLimit 2
  forM_ [1 .. 20] $ \round' -> workers 8 (timeout (500 * round') (forever (dropped 4)))
  workers 8 (replicateM_ 20 (dropped 4))

fewThreads :: IO ()
fewThreads = do
  T.setHeavyCallLimit 4
  x <- T.ones [400, 400]
  counts <- inParallel (replicate 200 (T.scope (T.mm x x) >> processStatus "Threads:"))
  holds (show (maximum counts) ++ " threads") (maximum counts < 50)

-- | Takes hours, and no memory.
endlessOperator :: IO ()
endlessOperator = void (T.ones [1] >>= (`T.expand` [2 ^ (48 :: Int)]) >>= T.sum)

ownStatus :: ExitCode
ownStatus = ExitFailure 7

-- The main thread never calls the shim.
exits :: FilePath -> [Case]
exits fixtures =
  [ ("exit during short operators", exitDuring (pure (T.ones [64, 64] >>= \x -> void (T.mm x x))) forever),
    ("exit during a model", exitDuring loadModel forever),
    ("exit during short callbacks", exitDuring (pure (inCallback (pure ()))) forever),
    ("exit during a long callback", exitDuring (pure (dropped 0)) (const (inCallback (forever (threadDelay 1000))))),
    ("exit during a long operator", exitDuring (pure (dropped 0)) (const endlessOperator))
  ]
  where
    inCallback action = T.scope (variable [1] >>= \x -> void (T.checkpoint (<$ action) [x]))
    loadModel = do
      model <- T.loadScriptModule (fixtures </> "mlp.pt")
      pure (T.ones [1, 8] >>= \x -> void (T.scriptModuleRun model [T.TensorValue x]))
    exitDuring :: IO (IO ()) -> (IO () -> IO ()) -> IO ()
    exitDuring prepare continue = do
      started <- newEmptyMVar
      replicateM_ 4 . forkIO $ do
        outcome <- try (prepare >>= \step -> step <$ step)
        putMVar started (void outcome)
        mapM_ continue outcome
      replicateM_ 4 (takeMVar started >>= either (\failure -> fail (show (failure :: T.TorchError))) pure)
      threadDelay 20000
      exitWith ownStatus
