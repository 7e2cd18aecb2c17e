-- | Replays a plan of tests/plans/ through the typed functions.
--
-- usage: driver PLAN RESULT_FILE
module Main (main) where

import Adapter (Adapter)
import Adapters (adapters)
import Codec
import Control.Exception (try)
import Control.Monad (foldM)
import qualified Data.ByteString as Bytes
import Data.Dynamic (fromDynamic)
import Data.Map (Map)
import qualified Data.Map as Map
import Data.Sequence (Seq, (|>))
import qualified Data.Sequence as Seq
import System.Environment (getArgs)
import System.Exit (die)
import Torch (Value (..))
import qualified Torch as T
import qualified Torch.Value as Value

byName :: Map String Adapter
byName = Map.fromList adapters

-- | Puts the results of earlier steps in the place of references to them.
resolve :: Seq Item -> Item -> IO Item
resolve earlier item = case item of
  Dict [(Plain (StringValue "$ref"), List (Plain (IntValue number) : path))]
    | Just results <- Seq.lookup number earlier -> foldM member results path
  Dict entries -> Dict <$> mapM (traverse (resolve earlier)) entries
  List items -> List <$> mapM (resolve earlier) items
  Tuple items -> Tuple <$> mapM (resolve earlier) items
  _ -> pure item

member :: Item -> Item -> IO Item
member container key = case candidates container key of
  found : _ -> pure found
  [] -> fail ("a reference leads nowhere at " ++ show key)
  where
    candidates (Dict entries) _ = [item | (other, item) <- entries, show other == show key]
    candidates (Tuple items) _ = candidates (List items) key
    candidates (List items) (Plain (IntValue place)) = drop (if place < 0 then place + length items else place) items
    candidates _ _ = []

reported :: Item -> IO Value
reported = valueWith $ \item -> case item of
  Plain (DeviceValue found) -> StringValue <$> T.deviceName found
  Plain other -> pure other
  Held held | Just content <- fromDynamic held -> TensorValue <$> T.fromByteString T.Uint8 [Bytes.length content] content
  _ -> pure NoneValue

-- | Carries the results of every step so far, and the reports with the latest first.
step :: (Seq Item, [Value]) -> Value -> IO (Seq Item, [Value])
step (earlier, reports) description = do
  ListValue [StringValue name, arguments, BoolValue report] <- pure description
  adapter <- maybe (die ("there is no adapter for " ++ name)) pure (Map.lookup name byName)
  given <- Value.fromValue arguments >>= mapM (traverse (resolve earlier . to value))
  outcome <- try (List <$> adapter given)
  case outcome of
    Right results
      | report -> (\values -> (earlier |> results, values : reports)) <$> reported results
      | otherwise -> pure (earlier |> results, reports)
    Left failure
      | report -> pure (earlier |> List [], Value.dict ["$error" Value..= T.errorMessage failure] : reports)
      | otherwise -> die ("step " ++ show (length earlier) ++ ": " ++ show failure)

main :: IO ()
main = do
  [plan, resultFile] <- getArgs
  ListValue steps <- T.loadCheckpoint plan
  (_, reports) <- foldM step (Seq.empty, []) steps
  T.saveCheckpoint resultFile (ListValue (reverse reports))
