{-# LANGUAGE ExistentialQuantification #-}
{-# LANGUAGE FlexibleInstances #-}
{-# LANGUAGE UndecidableInstances #-}

-- | Calls a typed function with dynamic values. Its declared type picks each conversion.
module Adapter (Adapter (..), Option (..), run) where

import Control.Monad (foldM)
import Torch (Value (..))
import qualified Torch as T

-- | The names of the required arguments, separated by spaces, and the functions.
data Adapter
  = forall f. Function f => Plain String f
  | forall f options. Function f => WithOptions String f (options -> f) options [Option options]

data Option options = forall a. Argument a => Option String (a -> options -> options)

-- | A call that sets no option goes through each of the two functions in turn.
run :: Adapter -> [(String, Value)] -> Int -> IO [Value]
run (Plain required function) arguments _ = mapM given (words required) >>= apply function
  where
    given name = maybe (fail ("no argument " ++ name)) pure (lookup name arguments)
run (WithOptions required function with defaults options) arguments style = do
  let changes = [set <$> from value | Option name set <- options, Just value <- [lookup name arguments]]
  chosen <- foldM (\record change -> ($ record) <$> change) defaults changes
  run (Plain required (if null changes && even style then function else with chosen)) arguments style

class Function f where
  apply :: f -> [Value] -> IO [Value]

instance (Argument a, Function f) => Function (a -> f) where
  apply function (value : rest) = from value >>= \argument -> apply (function argument) rest
  apply _ [] = fail "too few arguments"

instance Result a => Function (IO a) where
  apply action [] = spread . to <$> action
    where
      spread (TupleValue values) = values
      spread value = [value]
  apply _ _ = fail "too many arguments"

class Argument a where
  from :: Value -> IO a

unexpected :: Value -> IO a
unexpected value = fail ("the parameter's type cannot hold " ++ show value)

instance Argument Bool where
  from (BoolValue flag) = pure flag
  from value = unexpected value

instance Argument Int where
  from (IntValue number) = pure number
  from value = unexpected value

instance Argument Double where
  from (FloatValue number) = pure number
  from value = fromIntegral <$> (from value :: IO Int)

instance Argument T.Scalar where
  from (BoolValue flag) = pure (T.BoolScalar flag)
  from (FloatValue number) = pure (T.FloatScalar number)
  from (ComplexValue number) = pure (T.ComplexScalar number)
  from value = T.IntScalar <$> from value

instance {-# OVERLAPPING #-} Argument String where
  from (StringValue text) = pure text
  from value = unexpected value

instance Argument T.Device where
  from (DeviceValue device) = pure device
  from value = unexpected value

instance Argument T.Tensor where
  from (TensorValue tensor) = pure tensor
  from value = unexpected value

instance Argument T.Generator where from value = from value >>= T.newGenerator

instance Argument T.Storage where from value = from value >>= T.storageOf

instance Argument T.Stream where from value = from value >>= T.currentStream

instance Argument a => Argument (Maybe a) where
  from NoneValue = pure Nothing
  from value = Just <$> from value

instance Argument a => Argument [a] where
  from (ListValue items) = mapM from items
  from value = unexpected value

instance {-# OVERLAPPABLE #-} T.Enumeration a => Argument a where
  from value = do
    number <- from value
    case filter ((== number) . T.enumValue) [minBound ..] of
      member : _ -> pure member
      [] -> unexpected value

class Result a where
  to :: a -> Value

instance Result Bool where to = BoolValue

instance Result Int where to = IntValue

instance Result Double where to = FloatValue

instance Result T.Scalar where
  to (T.BoolScalar flag) = BoolValue flag
  to (T.IntScalar number) = IntValue number
  to (T.UnsignedScalar number) = error ("no check expects the integer " ++ show number)
  to (T.FloatScalar number) = FloatValue number
  to (T.ComplexScalar number) = ComplexValue number

instance Result T.Tensor where
  to tensor = if T.isAbsent tensor then NoneValue else TensorValue tensor

instance Result a => Result [a] where to = ListValue . map to

instance {-# OVERLAPPABLE #-} T.Enumeration a => Result a where to = IntValue . T.enumValue

instance Result () where to () = TupleValue []

instance (Result a, Result b) => Result (a, b) where
  to (a, b) = TupleValue [to a, to b]

instance (Result a, Result b, Result c) => Result (a, b, c) where
  to (a, b, c) = TupleValue [to a, to b, to c]

instance (Result a, Result b, Result c, Result d) => Result (a, b, c, d) where
  to (a, b, c, d) = TupleValue [to a, to b, to c, to d]

instance (Result a, Result b, Result c, Result d, Result e) => Result (a, b, c, d, e) where
  to (a, b, c, d, e) = TupleValue [to a, to b, to c, to d, to e]

instance (Result a, Result b, Result c, Result d, Result e, Result f) => Result (a, b, c, d, e, f) where
  to (a, b, c, d, e, f) = TupleValue [to a, to b, to c, to d, to e, to f]

instance
  (Result a, Result b, Result c, Result d, Result e, Result f, Result g) =>
  Result (a, b, c, d, e, f, g)
  where
  to (a, b, c, d, e, f, g) = TupleValue [to a, to b, to c, to d, to e, to f, to g]

instance
  (Result a, Result b, Result c, Result d, Result e, Result f, Result g, Result h) =>
  Result (a, b, c, d, e, f, g, h)
  where
  to (a, b, c, d, e, f, g, h) = TupleValue [to a, to b, to c, to d, to e, to f, to g, to h]

instance
  (Result a, Result b, Result c, Result d, Result e, Result f, Result g, Result h, Result i) =>
  Result (a, b, c, d, e, f, g, h, i)
  where
  to (a, b, c, d, e, f, g, h, i) = TupleValue [to a, to b, to c, to d, to e, to f, to g, to h, to i]
