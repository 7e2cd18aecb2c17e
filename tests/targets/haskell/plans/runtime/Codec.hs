{-# LANGUAGE LambdaCase #-}

-- | The values that a plan passes from step to step, and their conversions to each of Haskell's types.
module Codec where

import Control.Applicative ((<|>))
import Data.Bifunctor (bimap)
import Data.ByteString (ByteString)
import Data.Dynamic (Dynamic, Typeable, fromDynamic, toDyn)
import Torch (Value (..))
import qualified Torch as T
import Torch.Value (fromValue, toValue)

-- | A 'Value' that can also hold any object, at any depth.
data Item = Plain Value | Held Dynamic | List [Item] | Tuple [Item] | Dict [(Item, Item)] deriving (Show)

data Codec a = Codec {from :: Item -> IO a, to :: a -> Item}

unexpected :: Item -> IO a
unexpected item = fail ("the parameter's type cannot hold " ++ show item)

plain :: (a -> Value) -> (Value -> Maybe a) -> Codec a
plain wrap unwrap = Codec convert (Plain . wrap)
  where
    convert (Plain given) | Just found <- unwrap given = pure found
    convert item = unexpected item

bool :: Codec Bool
bool = plain BoolValue (\case BoolValue flag -> Just flag; _ -> Nothing)

int :: Codec Int
int = plain IntValue (\case IntValue number -> Just number; _ -> Nothing)

float :: Codec Double
float = plain FloatValue $ \case
  FloatValue number -> Just number
  IntValue number -> Just (fromIntegral number)
  _ -> Nothing

string :: Codec String
string = plain StringValue (\case StringValue text -> Just text; _ -> Nothing)

tensor :: Codec T.Tensor
tensor = plain (\x -> if T.isAbsent x then NoneValue else TensorValue x) (\case TensorValue x -> Just x; _ -> Nothing)

scalar :: Codec T.Scalar
scalar = Codec (\item -> from value item >>= fromValue) (Plain . toValue)

enum :: T.Enumeration a => Codec a
enum = plain (IntValue . T.enumValue) $ \case
  IntValue number -> lookup number [(T.enumValue member, member) | member <- [minBound ..]]
  _ -> Nothing

device :: Codec T.Device
device = Codec convert (Plain . DeviceValue)
  where
    convert (Plain (DeviceValue found)) = pure found
    convert item = from string item >>= T.parseDevice

bytes :: Codec ByteString
bytes = Codec (\case Plain (TensorValue x) -> T.toByteString x; item -> from object item) (to object)

object :: Typeable a => Codec a
object = Codec (\case Held held | Just found <- fromDynamic held -> pure found; item -> unexpected item) (Held . toDyn)

optional :: Codec a -> Codec (Maybe a)
optional codec = Codec convert (maybe (Plain NoneValue) (to codec))
  where
    convert (Plain NoneValue) = pure Nothing
    convert item = Just <$> from codec item

itemsOf :: Item -> IO [Item]
itemsOf (List items) = pure items
itemsOf (Tuple items) = pure items
itemsOf item = unexpected item

list :: Codec a -> Codec [a]
list codec = Codec (\item -> itemsOf item >>= mapM (from codec)) (List . map (to codec))

dict :: Codec k -> Codec v -> Codec [(k, v)]
dict keys values = Codec entriesOf (Dict . map (bimap (to keys) (to values)))
  where
    entriesOf (Dict entries) = mapM (\(key, item) -> (,) <$> from keys key <*> from values item) entries
    entriesOf item = unexpected item

tuple2 :: Codec a -> Codec b -> Codec (a, b)
tuple2 first second = Codec members (\(a, b) -> Tuple [to first a, to second b])
  where
    members item = itemsOf item >>= \case [a, b] -> (,) <$> from first a <*> from second b; _ -> unexpected item

tuple3 :: Codec a -> Codec b -> Codec c -> Codec (a, b, c)
tuple3 first second third = Codec members (\(a, b, c) -> Tuple [to first a, to second b, to third c])
  where
    members item = itemsOf item >>= \case
      [a, b, c] -> (,,) <$> from first a <*> from second b <*> from third c
      _ -> unexpected item

value :: Codec Value
value = Codec (valueWith leaf) itemOf
  where
    leaf (Plain given) = pure given
    leaf (Held held)
      | Just found <- as GeneratorValue <|> as StorageValue <|> as StreamValue <|> as ScriptObjectValue = pure found
      where
        as :: Typeable a => (a -> Value) -> Maybe Value
        as wrap = wrap <$> fromDynamic held
    leaf item = unexpected item
    itemOf = \case
      ScriptObjectValue held -> to object held
      GeneratorValue held -> to object held
      StorageValue held -> to object held
      StreamValue held -> to object held
      ListValue items -> List (map itemOf items)
      TupleValue items -> Tuple (map itemOf items)
      DictValue entries -> Dict (map (bimap itemOf itemOf) entries)
      other -> Plain other

-- | Converts the containers itself, and leaves the rest to a function.
valueWith :: (Item -> IO Value) -> Item -> IO Value
valueWith leaf = go
  where
    go (List items) = ListValue <$> mapM go items
    go (Tuple items) = TupleValue <$> mapM go items
    go (Dict entries) = DictValue <$> mapM (\(key, item) -> (,) <$> go key <*> go item) entries
    go item = leaf item
