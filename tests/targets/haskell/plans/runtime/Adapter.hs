{-# LANGUAGE ExistentialQuantification #-}

-- | Calls a typed function with the arguments of a step.
module Adapter (Adapter, Option (..), accepting, argument, chosen) where

import Codec
import Control.Monad (forM_, unless)

type Arguments = [(String, Item)]

type Adapter = Arguments -> IO [Item]

data Option options = forall a. Option String (Codec a) (a -> options -> options)

accepting :: [String] -> Arguments -> IO ()
accepting names given = forM_ given $ \(name, _) -> unless (name `elem` names) (fail ("no parameter " ++ name))

argument :: Arguments -> String -> Codec a -> IO a
argument given name codec = maybe (fail ("no argument " ++ name)) (from codec) (lookup name given)

-- | The options, unless the step leaves them all out.
chosen :: Arguments -> options -> [Option options] -> IO (Maybe options)
chosen given defaults options = do
  changes <- sequence [set <$> from codec item | Option name codec set <- options, Just item <- [lookup name given]]
  pure (if null changes then Nothing else Just (foldr ($) defaults changes))
