-- | Weights and models that PyTorch wrote, whole and damaged.
module Files (cases) where

import Check
import Control.Monad (forM_)
import Data.Int (Int16)
import Data.Map ((!))
import qualified Data.Map as Map
import System.Directory (listDirectory)
import System.FilePath ((</>))
import qualified Torch as T

cases :: FilePath -> FilePath -> [Case]
cases fixtures scratch =
  [ ("safetensors", safetensors fixtures scratch),
    ("bad safetensors", badSafetensors fixtures),
    ("TorchScript", torchScript fixtures),
    ("an exported model", exportedModel fixtures),
    ("truncated models", truncatedModels fixtures)
  ]

safetensors :: FilePath -> FilePath -> IO ()
safetensors fixtures scratch = do
  tensors <- T.loadSafetensors (fixtures </> "good.safetensors")
  metadata <- T.loadSafetensorsMetadata (fixtures </> "good.safetensors")
  pure metadata `is` Map.singleton "format" "pt"
  T.dtype (tensors ! "bfloat16") `is` T.Bfloat16
  T.itemAs (tensors ! "scalar é") `is` (7 :: Float)
  pure (tensors ! "int16") `hasElements` [0 .. 5 :: Int16]
  columnMajor <- T.t (tensors ! "float32") >>= T.contiguous >>= T.t
  T.saveSafetensors (scratch </> "written.safetensors") (Map.insert "float32" columnMajor tensors) metadata

badSafetensors :: FilePath -> IO ()
badSafetensors fixtures = do
  names <- listDirectory (fixtures </> "bad")
  holds "the fixtures are missing" (length names > 10)
  forM_ ("missing.safetensors" : names) $ \name ->
    failsSaying T.KindRuntime name (T.loadSafetensors (fixtures </> "bad" </> name))

torchScript :: FilePath -> IO ()
torchScript fixtures = do
  model <- T.loadScriptModule (fixtures </> "nested.pt")
  (x, one) <- (,) <$> floats [1, 2] <*> fmap T.TensorValue (T.ones [2])
  let pair = T.TupleValue [T.TensorValue x, T.IntValue 10]
      extras = T.DictValue [(T.StringValue "add", T.ListValue [one, one])]
  T.TupleValue (T.TensorValue total : rest) <- T.scriptModuleRun model [pair, extras]
  pure total `hasElements` [14, 16 :: Float]
  pure (map show rest)
    `is` ["DictValue [(StringValue \"shape\",ListValue [IntValue 2])]", "TupleValue [StringValue \"eval\",NoneValue]"]
  fails T.KindType (T.scriptModuleRun model [T.IntValue 1, T.IntValue 2])

exportedModel :: FilePath -> IO ()
exportedModel fixtures = do
  model <- T.loadExportedModel (fixtures </> "model.pt2")
  let run shapes = mapM T.ones shapes >>= T.exportedModelRun model >>= mapM number
  fails T.KindRuntime (run [[1, 3]])
  fails T.KindRuntime (run [])
  _ : expected : _ <- numbersIn (fixtures </> "served.txt")
  run [[1, 8]] >>= \scores -> near 1e-6 scores [expected]
  T.free model
  fails T.KindHandle (run [[1, 8]])

truncatedModels :: FilePath -> IO ()
truncatedModels fixtures = do
  failsSaying T.KindRuntime "truncated.pt" (T.loadScriptModule (fixtures </> "truncated.pt"))
  failsSaying T.KindRuntime "truncated.pt2" (T.loadExportedModel (fixtures </> "truncated.pt2"))
