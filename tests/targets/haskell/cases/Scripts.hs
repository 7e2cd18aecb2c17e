-- | TorchScript modules behave as in Python, and every kind of value passes both ways.
module Scripts (cases) where

import Check
import Control.Monad (forM_)
import System.FilePath ((</>))
import qualified Torch as T

cases :: FilePath -> [Case]
cases fixtures =
  [ ("a module's hooks", hooks),
    ("a shared weight", load "tied.pt" >>= T.scriptModuleParameters >>= \(names, _) -> pure (length names) `is` 1),
    ("a script leaves no mode behind", noModeLeft),
    ("a script object", scriptObject),
    ("a generator as a result", generator),
    ("a dict keeps its order", order),
    ("an error names the argument", argumentName),
    ("a file of another kind", failsSaying T.KindRuntime "torch.save" (load "weights.pth")),
    ("a batch of one", batchOfOne)
  ]
  where
    load name = T.loadScriptModule (fixtures </> name)
    one = T.TensorValue <$> T.ones [1]
    method name inputs = load "methods.pt" >>= \model -> methodOf model name inputs
    methodOf model name = T.scriptModuleRunWith T.scriptModuleRunOptions {T.scriptModuleRunMethod = name} model

    hooks = do
      (model, x) <- (,) <$> load "hooks.pt" <*> one
      T.TensorValue y <- T.scriptModuleRun model [x]
      number y `is` 112

    noModeLeft = do
      _ <- one >>= \x -> method "grad_off" [x]
      inParallel (replicate 8 (variable [1] >>= T.neg >>= T.requiresGrad)) `is` replicate 8 True

    scriptObject = leavesNoHandles . T.scope $ do
      (model, x) <- (,) <$> load "methods.pt" <*> one
      T.TupleValue [T.TensorValue _, T.ScriptObjectValue boxes] <- methodOf model "boxes" [x]
      T.scriptObjectAttributeNames boxes `is` ["corners"]
      T.TensorValue corners <- T.scriptObjectAttribute boxes "corners"
      number corners `is` 1
      T.TensorValue back <- methodOf model "unbox" [T.ScriptObjectValue boxes]
      number back `is` 1
      T.TensorValue scaled <- T.scriptObjectRun boxes "scaled" []
      number scaled `is` 3

    generator = do
      T.GeneratorValue made <- method "generator" [T.IntValue 5]
      T.generatorSeed made `is` 5

    order = forM_ [["user", "item"], ["item", "user"]] $ \keys -> do
      x <- one
      T.DictValue entries <- method "echo" [T.DictValue [(T.StringValue key, x) | key <- keys]]
      pure [key | (T.StringValue key, _) <- entries] `is` keys

    argumentName = one >>= \x -> failsSaying T.KindType "'k'" (method "forward" [x, T.NoneValue, T.StringValue "two"])

    batchOfOne = do
      (model, x) <- (,) <$> T.loadExportedModel (fixtures </> "batch.pt2") <*> T.ones [1, 4]
      T.exportedModelRun model [x] >>= mapM T.toList `is` [replicate 4 (3 :: Float)]
