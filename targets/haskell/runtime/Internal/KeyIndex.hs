-- | Finds keys in the entries of a dict. A long list of them gets an index, which lasts as long as it does.
module Torch.Internal.KeyIndex (findKey) where

import Control.Exception (evaluate)
import Data.IORef (IORef, atomicModifyIORef', newIORef, readIORef)
import Data.IntMap.Strict (IntMap)
import qualified Data.IntMap.Strict as IntMap
import Data.Map (Map)
import qualified Data.Map as Map
import System.IO.Unsafe (unsafePerformIO)
import System.Mem.StableName (StableName, hashStableName, makeStableName)
import System.Mem.Weak (Weak, deRefWeak, mkWeak)
import Torch.Internal.Dynamic (Value (..))

type Entries = [(Value, Value)]

indexes :: IORef (IntMap (StableName Entries, Weak (Map String Value)))
indexes = unsafePerformIO (newIORef IntMap.empty)
{-# NOINLINE indexes #-}

leastIndexed :: Int
leastIndexed = 64

-- | The first entry of a name.
findKey :: String -> Entries -> IO (Maybe Value)
findKey wanted entries
  | null (drop leastIndexed entries) = pure (lookup wanted (named entries))
  | otherwise = Map.lookup wanted <$> (evaluate entries >>= indexOf)

named :: Entries -> [(String, Value)]
named entries = [(key, item) | (StringValue key, item) <- entries]

indexOf :: Entries -> IO (Map String Value)
indexOf entries = do
  name <- makeStableName entries
  let place = hashStableName name
      change by = atomicModifyIORef' indexes (\known -> (by known, ()))
      build = do
        index <- evaluate (Map.fromList (reverse (named entries)))
        weak <- mkWeak entries index (Just (change (IntMap.delete place)))
        index <$ change (IntMap.insert place (name, weak))
  known <- IntMap.lookup place <$> readIORef indexes
  case known of
    Just (owner, weak) | owner == name -> deRefWeak weak >>= maybe build pure
    _ -> build
