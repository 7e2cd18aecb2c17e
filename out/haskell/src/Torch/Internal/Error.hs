-- | The exception that every function throws.
module Torch.Internal.Error (TorchError (..), errorBacktrace, takeError, refusal, findMember) where

import Control.Exception (Exception)
import Data.List (find)
import Data.Maybe (fromMaybe)
import Foreign
import Torch.Internal.Abi
import Torch.Internal.Enums (Enumeration (..), ErrorKind (..))
import qualified Torch.Internal.Utf8 as Utf8

-- | A failure in libtorch or the shim.
data TorchError = TorchError
  { errorKind :: !ErrorKind,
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
  native <- newForeignPtr failureFinalizer pointer
  withForeignPtr native $ \_ -> do
    kind <- peekWord pointer 0
    operator <- peekWord pointer 1 >>= Utf8.decodeTerminated
    message <- peekWord pointer 2 >>= Utf8.decodeTerminated
    pure (TorchError (fromMaybe KindRuntime (findMember kind)) operator message (Just native))

-- | An error that this package finds by itself.
refusal :: ErrorKind -> String -> String -> TorchError
refusal kind operator message = TorchError kind operator message Nothing

findMember :: Enumeration a => Int64 -> Maybe a
findMember number = find ((== fromIntegral number) . enumValue) [minBound .. maxBound]
