-- | Values are built from ordinary data, and taken apart with errors that say where.
module Checkpoints (cases) where

import Check
import qualified Data.ByteString as Bytes
import qualified Data.Map as Map
import System.FilePath ((</>))
import qualified Torch as T
import Torch.Value

cases :: FilePath -> [Case]
cases scratch =
  [ ("there and back", roundTrip (scratch </> "checkpoint.pt")),
    ("from bytes", fromBytes (scratch </> "bytes.pt")),
    ("keys of a long dict", longDict),
    ("a wrong key or type", mistakes)
  ]

roundTrip :: FilePath -> IO ()
roundTrip path = do
  (x, y) <- (,) <$> floats [1, 2] <*> floats [3]
  T.saveCheckpoint path . dict $
    [ "model" .= [("z", x), ("a", y)],
      "epoch" .= (3 :: Int),
      "name" .= "naïve",
      "betas" .= (0.9 :: Double, 0.99 :: Double),
      "best" .= [Just (0.5 :: Double), Nothing],
      "seen" .= Map.singleton (7 :: Int) True
    ]
  saved <- T.loadCheckpoint path
  saved .: "model" >>= mapM (traverse T.toList) `is` [("z", [1, 2 :: Float]), ("a", [3])]
  saved .: "epoch" `is` (3 :: Int)
  saved .: "name" `is` "naïve"
  saved .: "betas" `is` (0.9 :: Double, 0.99 :: Double)
  saved .: "best" `is` [Just (0.5 :: Double), Nothing]
  saved .: "seen" `is` Map.singleton (7 :: Int) True

fromBytes :: FilePath -> IO ()
fromBytes path = do
  floats [1, 2] >>= \x -> T.saveCheckpoint path (dict ["x" .= x])
  padded <- Bytes.cons 0 <$> Bytes.readFile path
  T.loadTensorsFromBytes (Bytes.drop 1 padded) >>= mapM (traverse T.toList) `is` [("x", [1, 2 :: Float])]

longDict :: IO ()
longDict = do
  let numbers = [1 .. 200 :: Int]
      long = dict [show key .= key | key <- numbers]
  mapM ((long .:) . show) numbers `is` numbers
  failsSaying T.KindIndex "201" (long .: "201" :: IO Int)

mistakes :: IO ()
mistakes = do
  let saved = dict ["steps" .= dict ["a" .= [T.IntValue 1, T.NoneValue]], "epoch" .= True]
  failsSaying T.KindIndex "no \"step\" among the keys [\"steps\", \"epoch\"]" (saved .: "step" :: IO Int)
  failsSaying T.KindType "in \"steps\": in \"a\": in item 1: expected an integer, but found None" $
    (saved .: "steps" :: IO [(String, [Int])])
  failsSaying T.KindType "a dict with \"epoch\"" (T.NoneValue .: "epoch" :: IO Int)
