{-# LANGUAGE ExistentialQuantification #-}
{-# LANGUAGE FlexibleInstances #-}
{-# LANGUAGE LambdaCase #-}
{-# LANGUAGE UndecidableInstances #-}

-- | Calls a typed function with dynamic values. Its declared type picks each conversion.
module Adapter (Adapter (..), Option (..), Argument (..), Result (..), run, heldObject, holdObject, freeHeld, server) where

import Control.Monad (foldM, when)
import Data.ByteString (ByteString)
import Data.Dynamic (Dynamic, Typeable, fromDynamic, toDyn)
import Data.IORef
import Data.Sequence (Seq, (|>))
import qualified Data.Sequence as Seq
import System.IO.Unsafe (unsafePerformIO)
import Torch (Value (..))
import qualified Torch as T
import Torch.Value (FromValue (..), ToValue (..))

-- | The names of the required arguments, separated by spaces, and the functions.
data Adapter
  = forall f. Function f => Plain String f
  | forall f options. Function f => WithOptions String f (options -> f) options [Option options]

data Option options = forall a. Argument a => Option String (a -> options -> options)

-- | A call that sets no option goes through each of the two functions in turn.
run :: Adapter -> [(String, Value)] -> Int -> IO [Value]
run (Plain required function) arguments _ = mapM given (words required) >>= apply holds function
  where
    given name = maybe (fail ("no argument " ++ name)) pure (lookup name arguments)
    holds = "$hold" `elem` map fst arguments
run (WithOptions required function with defaults options) arguments style = do
  let changes = [set <$> from value | Option name set <- options, Just value <- [lookup name arguments]]
  chosen <- foldM (\record change -> ($ record) <$> change) defaults changes
  run (Plain required (if null changes && even style then function else with chosen)) arguments style

class Function f where
  apply :: Bool -> f -> [Value] -> IO [Value]

instance (Argument a, Function f) => Function (a -> f) where
  apply holds function (value : rest) = from value >>= \argument -> apply holds (function argument) rest
  apply _ _ [] = fail "too few arguments"

instance {-# OVERLAPPING #-} Function (IO Value) where
  apply holds action _ = pure <$> (action >>= to holds)

instance Result a => Function (IO a) where
  apply holds action _ = (\case TupleValue values -> values; value -> [value]) <$> (action >>= to holds)

-- | What the kit may refer to, each with the action that frees it.
held :: IORef (Seq (Dynamic, IO ()))
held = unsafePerformIO (newIORef Seq.empty)
{-# NOINLINE held #-}

-- | Runs a callback, whose body the kit gives. The loop sets it.
server :: IORef (Value -> [Value] -> IO Value)
server = unsafePerformIO (newIORef (\_ _ -> fail "the loop has not begun"))
{-# NOINLINE server #-}

unexpected :: Value -> IO a
unexpected value = fail ("the parameter's type cannot hold " ++ show value)

entryOf :: Value -> IO (Dynamic, IO ())
entryOf (TupleValue [StringValue "$ref", IntValue number]) = (`Seq.index` number) <$> readIORef held
entryOf value = unexpected value

heldObject :: Typeable a => Value -> IO a
heldObject value = entryOf value >>= maybe (unexpected value) pure . fromDynamic . fst

freeHeld :: Value -> IO ()
freeHeld value = entryOf value >>= snd

holdObject :: (T.Object a, Typeable a) => Bool -> a -> IO Value
holdObject holds object = StringValue "$object" <$ when holds (modifyIORef' held (|> (toDyn object, T.free object)))

class Argument a where
  from :: Value -> IO a

instance Argument () where from _ = pure ()

instance Argument Bool where from = fromValue

instance Argument Int where from = fromValue

instance Argument Double where from = fromValue

instance Argument T.Scalar where from = fromValue

instance {-# OVERLAPPING #-} Argument String where from = fromValue

instance Argument T.Device where from = fromValue

instance Argument ByteString where from value = from value >>= T.toByteString

instance Argument T.Tensor where from = \case TensorValue tensor -> pure tensor; value -> heldObject value

instance Argument T.Generator where from = \case IntValue seed -> T.newGenerator seed; value -> heldObject value

instance Argument T.Storage where from = \case TensorValue tensor -> T.storageOf tensor; value -> heldObject value

instance Argument T.Stream where from = \case DeviceValue device -> T.currentStream device; value -> heldObject value

instance Argument Value where
  from value@(TupleValue [StringValue "$ref", _]) = do
    (object, _) <- entryOf value
    let as :: Typeable a => (a -> Value) -> Maybe Value
        as wrap = wrap <$> fromDynamic object
        found = [as TensorValue, as GeneratorValue, as StorageValue, as StreamValue, as ScriptObjectValue]
    pure (head ([each | Just each <- found] ++ [StringValue "$object"]))
  from value = inside from value

instance Argument a => Argument (Maybe a) where from = \case NoneValue -> pure Nothing; value -> Just <$> from value

instance Argument a => Argument [a] where
  from (DictValue entries) = mapM (\(key, item) -> from (TupleValue [key, item])) entries
  from value = fromValue value >>= mapM from

instance (Argument a, Argument b) => Argument (a, b) where
  from value = fromValue value >>= \(first, second) -> (,) <$> from first <*> from second

instance {-# OVERLAPPABLE #-} T.Enumeration a => Argument a where
  from value = from value >>= \number -> case filter ((== number) . T.enumValue) [minBound ..] of
    member : _ -> pure member
    [] -> unexpected value

instance Argument a => Argument (IO a) where from token = pure (callback token [])

instance (Result a, Callback f) => Argument (a -> f) where from token = pure (callback token [])

class Callback f where
  callback :: Value -> [IO Value] -> f

instance Argument a => Callback (IO a) where
  callback token given = readIORef server >>= \serve -> sequence given >>= serve token >>= from

instance (Result a, Callback f) => Callback (a -> f) where
  callback token given argument = callback token (given ++ [to True argument])

inside :: (Value -> IO Value) -> Value -> IO Value
inside change = \case
  ListValue items -> ListValue <$> mapM change items
  TupleValue items -> TupleValue <$> mapM change items
  DictValue entries -> DictValue <$> mapM (traverse change) entries
  other -> pure other

class Result a where
  -- | Holds each object in it, if it is told to.
  to :: Bool -> a -> IO Value

instance Result () where to _ () = pure (TupleValue [])

instance Result Bool where to _ = pure . toValue

instance Result Int where to _ = pure . toValue

instance Result Double where to _ = pure . toValue

instance Result T.Scalar where to _ = pure . toValue

instance {-# OVERLAPPING #-} Result String where to _ = pure . toValue

instance Result T.Device where to _ = pure . toValue

instance Result T.Tensor where
  to holds tensor = if T.isAbsent tensor then pure NoneValue else TensorValue tensor <$ holdObject holds tensor

instance Result T.Generator where to = holdObject

instance Result T.Storage where to = holdObject

instance Result T.Stream where to = holdObject

instance Result Value where
  to holds = \case
    TensorValue tensor -> to holds tensor
    GeneratorValue generator -> holdObject holds generator
    ScriptObjectValue object -> holdObject holds object
    other -> inside (to holds) other

instance Result a => Result (Maybe a) where to holds = maybe (pure NoneValue) (to holds)

instance Result a => Result [a] where to holds = fmap ListValue . mapM (to holds)

instance {-# OVERLAPPABLE #-} T.Enumeration a => Result a where to _ = pure . IntValue . T.enumValue
