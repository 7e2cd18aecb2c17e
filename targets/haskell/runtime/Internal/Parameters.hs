{-# LANGUAGE DefaultSignatures #-}
{-# LANGUAGE FlexibleContexts #-}
{-# LANGUAGE FlexibleInstances #-}
{-# LANGUAGE TypeOperators #-}

-- | Records of pure tensors, which go by the names of their fields.
module Torch.Internal.Parameters
  ( Parameters (..),
    GenericParameters (..),
    tensorsOf,
    withTensors,
    namedParameters,
    mapParameters,
    zipParametersWith,
    saveParameters,
    loadParameters,
  )
where

import Control.Exception (throw, throwIO)
import Control.Monad (forM, unless)
import Data.Functor.Const (Const (..))
import Data.Functor.Identity (Identity (..))
import Data.List (intercalate, isSuffixOf)
import Data.Map (Map)
import qualified Data.Map as Map
import GHC.Generics
import Torch.Internal.Context (scope)
import Torch.Internal.Enums (ErrorKind (..))
import Torch.Internal.Error (naming, refusal)
import Torch.Internal.Primitives (converted)
import Torch.Internal.Pure
import qualified Torch.Runtime as IO
import Torch.Value (toValue)

-- | A model's parameters. A type with @Generic@ needs no method:
--
-- > data Linear = Linear {weight, bias :: Tensor} deriving (Generic, Parameters)
class Parameters a where
  -- | Visits each tensor in order, with the names of the fields that lead to it.
  traverseParameters :: Applicative f => ([String] -> Tensor -> f Tensor) -> a -> f a
  default traverseParameters ::
    (Generic a, GenericParameters (Rep a), Applicative f) => ([String] -> Tensor -> f Tensor) -> a -> f a
  traverseParameters visit = fmap to . fields 0 visit . from

instance Parameters Tensor where traverseParameters visit = visit []

instance Parameters a => Parameters [a] where
  traverseParameters visit = traverse (\(place, item) -> under (show place) visit item) . zip [0 :: Int ..]

instance Parameters a => Parameters (Maybe a) where traverseParameters visit = traverse (traverseParameters visit)

instance Parameters a => Parameters (Map String a) where
  traverseParameters visit = Map.traverseWithKey (`under` visit)

instance (Parameters a, Parameters b) => Parameters (a, b)

instance (Parameters a, Parameters b, Parameters c) => Parameters (a, b, c)

-- A model's settings hold no tensor.
instance Parameters Bool where traverseParameters _ = pure

instance Parameters Char where traverseParameters _ = pure

instance Parameters Int where traverseParameters _ = pure

instance Parameters Float where traverseParameters _ = pure

instance Parameters Double where traverseParameters _ = pure

instance Parameters (a -> b) where traverseParameters _ = pure

under :: (Parameters a, Applicative f) => String -> ([String] -> Tensor -> f Tensor) -> a -> f a
under name visit = traverseParameters (visit . (name :))

-- | The representation of a type whose fields are all 'Parameters'.
class GenericParameters r where
  -- | Takes the place of its first field, for those that have no name.
  fields :: Applicative f => Int -> ([String] -> Tensor -> f Tensor) -> r p -> f (r p)

  countFields :: r p -> Int
  countFields _ = 1

instance GenericParameters U1 where fields _ _ = pure

instance GenericParameters r => GenericParameters (D1 c r) where fields place visit = fmap M1 . fields place visit . unM1

instance GenericParameters r => GenericParameters (C1 c r) where fields place visit = fmap M1 . fields place visit . unM1

instance (GenericParameters l, GenericParameters r) => GenericParameters (l :+: r) where
  fields place visit (L1 left) = L1 <$> fields place visit left
  fields place visit (R1 right) = R1 <$> fields place visit right

instance (GenericParameters l, GenericParameters r) => GenericParameters (l :*: r) where
  fields place visit (left :*: right) = (:*:) <$> fields place visit left <*> fields (place + countFields left) visit right
  countFields (left :*: right) = countFields left + countFields right

instance (Selector s, Parameters a) => GenericParameters (S1 s (K1 i a)) where
  fields place visit field@(M1 (K1 item)) = M1 . K1 <$> under name visit item
    where
      name = if null (selName field) then show place else purely id (IO.fieldKey (selName field))

-- | Lists the tensors under the keys that a state dict has for them, such as @layers.0.weight@.
namedParameters :: Parameters a => a -> [(String, Tensor)]
namedParameters model = appended (getConst (traverseParameters visit model)) []
  where
    visit path item = Const (Appending ((intercalate "." path, item) :))

newtype Appending a = Appending {appended :: [a] -> [a]}

instance Semigroup (Appending a) where Appending f <> Appending g = Appending (f . g)

instance Monoid (Appending a) where mempty = Appending id

tensorsOf :: Parameters a => a -> [Tensor]
tensorsOf = map snd . namedParameters

newtype Supply a = Supply ([Tensor] -> (a, [Tensor]))

instance Functor Supply where fmap convert = (pure convert <*>)

instance Applicative Supply where
  pure item = Supply ((,) item)
  Supply first <*> Supply second = Supply $ \items -> case first items of
    (convert, rest) -> case second rest of (item, left) -> (convert item, left)

-- | The same record with other tensors, of which there must be as many.
withTensors :: Parameters a => a -> [Tensor] -> a
withTensors model items = case supply items of
  (filled, []) -> filled
  _ -> mismatch
  where
    Supply supply = traverseParameters (\_ _ -> Supply next) model
    next (item : rest) = (item, rest)
    next [] = mismatch

mismatch :: a
mismatch = throw (refusal KindValue "the two records do not have the same number of tensors")

-- | Changes each tensor.
mapParameters :: Parameters a => (Tensor -> Tensor) -> a -> a
mapParameters change = runIdentity . traverseParameters (\_ -> Identity . change)

-- | Combines two records of the same shape, such as a model and its gradients.
zipParametersWith :: Parameters a => (Tensor -> Tensor -> Tensor) -> a -> a -> a
zipParametersWith combine left right =
  withTensors left (zipWith combine (tensorsOf left) (tensorsOf (withTensors left (tensorsOf right))))

-- | Writes what Python's @torch.load@ reads as a state dict, or safetensors if the path ends in @.safetensors@.
saveParameters :: Parameters a => FilePath -> a -> IO ()
saveParameters path model
  | ".safetensors" `isSuffixOf` path = IO.saveSafetensors path state
  | otherwise = IO.saveCheckpoint path (toValue state)
  where
    state = map (fmap held) (namedParameters model)

-- | Reads any file of weights into a record like the given one, with its dtypes and devices. The keys and the
-- shapes must be the same.
loadParameters :: Parameters a => FilePath -> a -> IO a
loadParameters path model = scope $ do
  stored <- Map.fromList <$> IO.loadTensors path
  let own = namedParameters model
      listed label keys = [label ++ " keys: " ++ intercalate ", " keys | not (null keys)]
      faults =
        listed "missing" (filter (`Map.notMember` stored) (map fst own))
          ++ listed "unexpected" (Map.keys (stored `Map.difference` Map.fromList own))
  unless (null faults) (refuse (intercalate "; " faults))
  fmap (withTensors model) . forM own $ \(key, old) -> do
    [found, wanted] <- mapM IO.shape [stored Map.! key, held old]
    unless (found == wanted) . refuse $ key ++ " has the shape " ++ show found ++ ", not " ++ show wanted
    moved <- IO.deviceOf (held old) >>= IO.toDevice (stored Map.! key)
    IO.dtype (held old) >>= converted moved >>= freeze
  where
    refuse fault = naming "loadParameters" (throwIO (refusal KindValue (path ++ " does not fit the record: " ++ fault)))
