{-# LANGUAGE FlexibleInstances #-}
{-# LANGUAGE UndecidableInstances #-}

-- | Printing in 'IO'. A tensor or a module can change, so a pure 'show' would describe it as it is
-- whenever the text happens to be needed.
module Torch.Internal.Printing (Printable (..), print, bracketed) where

import Data.List (intercalate)
import Prelude hiding (print)

-- | A tensor, a module, anything that has 'Show', or a list, a pair or a 'Maybe' of those.
class Printable a where
  -- | Describes it as it is now, as 'showsPrec' would.
  describeAt :: Int -> a -> IO String

  -- | As with 'showList', this lets characters make a string.
  describeList :: [a] -> IO String
  describeList items = (\texts -> "[" ++ intercalate "," texts ++ "]") <$> mapM (describeAt 0) items

instance {-# OVERLAPPABLE #-} Show a => Printable a where
  describeAt level value = pure (showsPrec level value "")
  describeList = pure . show

instance Printable a => Printable [a] where describeAt _ = describeList

instance Printable a => Printable (Maybe a) where
  describeAt level = maybe (pure "Nothing") (fmap (bracketed level . ("Just " ++)) . describeAt 11)

instance (Printable a, Printable b) => Printable (a, b) where
  describeAt _ (a, b) = (\x y -> "(" ++ x ++ "," ++ y ++ ")") <$> describeAt 0 a <*> describeAt 0 b

-- | For a constructor with its argument.
bracketed :: Int -> String -> String
bracketed level text = showParen (level > 10) (showString text) ""

-- | The Prelude's @print@, which also takes tensors and modules.
print :: Printable a => a -> IO ()
print value = describeAt 0 value >>= putStrLn
