{-# LANGUAGE FlexibleInstances #-}

-- | Builds a 'Value', such as a checkpoint, from ordinary data, and takes one apart.
--
-- > dict ["epoch" .= epoch, "model" .= weights]
-- > epoch <- checkpoint .: "epoch"
--
-- A list of pairs is a dict, as everywhere in this package.
module Torch.Value (Value, dict, (.=), (.:), ToValue (..), FromValue (..)) where

import Control.Exception (catch, throwIO)
import Control.Monad (zipWithM)
import Data.List (intercalate)
import Data.Map (Map)
import qualified Data.Map as Map
import Torch.Internal.Dynamic (Value (..), kindOf, scalarValue)
import Torch.Internal.Enums (ErrorKind (..))
import Torch.Internal.Error (TorchError (errorMessage), refusal)
import Torch.Internal.Instances ()
import Torch.Internal.KeyIndex (findKey)
import Torch.Internal.Objects (Tensor)
import Torch.Internal.Values

infix 1 .=

infixl 8 .:

-- | A dict with strings as keys.
dict :: [(String, Value)] -> Value
dict = toValue

-- | An entry for 'dict'.
(.=) :: ToValue a => String -> a -> (String, Value)
key .= item = (key, toValue item)

-- | An entry of a dict. It throws if there is none, or if that has another type.
(.:) :: FromValue a => Value -> String -> IO a
DictValue entries .: wanted = findKey wanted entries >>= maybe missing (inside (show wanted) . fromValue)
  where
    missing = throwIO . refusal KindIndex $ "there is no " ++ show wanted ++ " among the keys " ++ keys
    keys = "[" ++ intercalate ", " (map (keyText . fst) (take 20 entries) ++ ["..." | length entries > 20]) ++ "]"
other .: wanted = expected ("a dict with " ++ show wanted) other

-- | What has a form as a 'Value'.
class ToValue a where
  -- | Converts, and shares any tensors.
  toValue :: a -> Value

  -- | As with 'showList', this lets characters make a string and pairs a dict.
  listToValue :: [a] -> Value
  listToValue = ListValue . map toValue

instance ToValue Value where toValue = id

instance ToValue Bool where toValue = BoolValue

instance ToValue Int where toValue = IntValue

instance ToValue Double where toValue = FloatValue

instance ToValue Scalar where toValue = scalarValue

instance ToValue Device where toValue = DeviceValue

instance ToValue Tensor where toValue = TensorValue

instance ToValue Char where
  toValue character = StringValue [character]
  listToValue = StringValue

instance ToValue a => ToValue [a] where toValue = listToValue

instance ToValue a => ToValue (Maybe a) where toValue = maybe NoneValue toValue

instance (ToValue a, ToValue b) => ToValue (a, b) where
  toValue (first, second) = TupleValue [toValue first, toValue second]
  listToValue entries = DictValue [(toValue key, toValue item) | (key, item) <- entries]

instance (ToValue k, ToValue v) => ToValue (Map k v) where toValue = toValue . Map.toList

-- | What can be read from a 'Value'.
class FromValue a where
  -- | Throws a 'Torch.TorchError' that says where the value has another type.
  fromValue :: Value -> IO a

  -- | The reverse of 'listToValue'.
  listFromValue :: Value -> IO [a]
  listFromValue = itemsOf

itemsOf :: FromValue a => Value -> IO [a]
itemsOf (ListValue items) = zipWithM itemAt [0 ..] items
itemsOf (TupleValue items) = zipWithM itemAt [0 ..] items
itemsOf other = expected "a list" other

itemAt :: FromValue a => Int -> Value -> IO a
itemAt place = inside ("item " ++ show place) . fromValue

instance FromValue Value where fromValue = pure

instance FromValue Bool where
  fromValue (BoolValue flag) = pure flag
  fromValue other = expected "a bool" other

instance FromValue Int where
  fromValue (IntValue number) = pure number
  fromValue other = expected "an integer" other

-- | Python writes a whole number either way.
instance FromValue Double where
  fromValue (FloatValue number) = pure number
  fromValue (IntValue number) = pure (fromIntegral number)
  fromValue other = expected "a real number" other

instance FromValue Scalar where
  fromValue value = case value of
    UnsignedValue number -> pure (UnsignedScalar number)
    BoolValue flag -> pure (BoolScalar flag)
    IntValue number -> pure (IntScalar number)
    FloatValue number -> pure (FloatScalar number)
    ComplexValue number -> pure (ComplexScalar number)
    other -> expected "a number" other

instance FromValue Device where
  fromValue (DeviceValue device) = pure device
  fromValue other = expected "a device" other

instance FromValue Tensor where
  fromValue (TensorValue tensor) = pure tensor
  fromValue other = expected "a tensor" other

instance FromValue Char where
  fromValue (StringValue [character]) = pure character
  fromValue other = expected "one character" other
  listFromValue (StringValue text) = pure text
  listFromValue other = expected "a string" other

instance FromValue a => FromValue [a] where fromValue = listFromValue

instance FromValue a => FromValue (Maybe a) where
  fromValue NoneValue = pure Nothing
  fromValue value = Just <$> fromValue value

instance (FromValue a, FromValue b) => FromValue (a, b) where
  fromValue (TupleValue [first, second]) = (,) <$> itemAt 0 first <*> itemAt 1 second
  fromValue (ListValue [first, second]) = (,) <$> itemAt 0 first <*> itemAt 1 second
  fromValue other = expected "a pair" other
  listFromValue (DictValue entries) = mapM entry entries
    where
      entry (key, item) = (,) <$> inside "a key" (fromValue key) <*> inside (keyText key) (fromValue item)
  listFromValue other = itemsOf other

instance (Ord k, FromValue k, FromValue v) => FromValue (Map k v) where fromValue = fmap Map.fromList . fromValue

inside :: String -> IO a -> IO a
inside place action = action `catch` \failure ->
  throwIO failure {errorMessage = "in " ++ place ++ ": " ++ errorMessage failure}

expected :: String -> Value -> IO a
expected wanted found = throwIO (refusal KindType ("expected " ++ wanted ++ ", but found " ++ kindOf found))

keyText :: Value -> String
keyText (StringValue text) = show text
keyText (IntValue number) = show number
keyText other = kindOf other
