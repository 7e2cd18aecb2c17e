-- | The exception that every function throws.
module Torch.Internal.Error (TorchError (..), errorBacktrace, takeError, refusal, naming, findMember) where

import Control.Exception (Exception, catch, throwIO)
import Data.List (find)
import Data.Maybe (fromMaybe)
import Foreign
import Torch.Internal.Abi
import Torch.Internal.Enums (Enumeration (..), ErrorKind (..))
import qualified Torch.Internal.Utf8 as Utf8

-- | A failure in libtorch or the shim.
data TorchError = TorchError
  { -- | Which of PyTorch's exceptions it is, or which of the shim's own faults.
    errorKind :: !ErrorKind,
    -- | The name of the operator, such as @add.Tensor@.
    errorOperator :: String,
    -- | What libtorch said, without the backtrace.
    errorMessage :: String,
    errorNative :: Maybe (ForeignPtr Failure)
  }

instance Show TorchError where
  show (TorchError _ "" message _) = message
  show (TorchError _ operator message _) = operator ++ ": " ++ message

instance Exception TorchError

-- | The C++ backtrace, or an empty string. It is worked out on demand, which is slow.
errorBacktrace :: TorchError -> IO String
errorBacktrace failure = case errorNative failure of
  Nothing -> pure ""
  Just native -> withForeignPtr native $ \pointer -> atbErrorBacktrace pointer >>= Utf8.decodeTerminated

-- | Takes over an error of the shim. Exceptions must be masked.
takeError :: Ptr Failure -> IO TorchError
takeError pointer = do
  kind <- peekWord pointer 0
  operator <- peekWord pointer 1 >>= Utf8.decodeTerminated
  message <- peekWord pointer 2 >>= Utf8.decodeTerminated
  hasBacktrace <- (/= (0 :: Int64)) <$> peekWord pointer 3
  native <- if hasBacktrace then Just <$> newForeignPtr failureFinalizer pointer else Nothing <$ atbErrorFree pointer
  pure (TorchError (fromMaybe KindRuntime (findMember kind)) operator message native)

-- | Gives an action's errors the name that the caller knows, in place of an internal function's.
naming :: String -> IO a -> IO a
naming name action = action `catch` \failure -> throwIO failure {errorOperator = name}

-- | An error that this package finds by itself.
refusal :: ErrorKind -> String -> TorchError
refusal kind message = TorchError kind "" message Nothing

findMember :: Enumeration a => Int64 -> Maybe a
findMember number = find ((== fromIntegral number) . enumValue) [minBound .. maxBound]
