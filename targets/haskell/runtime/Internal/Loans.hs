{-# LANGUAGE ExistentialQuantification #-}

-- | What Haskell has lent to the shim. Each loan stays in a table until the shim returns its token.
module Torch.Internal.Loans (Loan (..), checkLendable, lend, forget, dropReturned, causeOf) where

import Control.Concurrent (rtsSupportsBoundThreads)
import Control.Exception (SomeException, mask_, throwIO)
import Control.Monad (unless)
import Data.IORef (IORef, atomicModifyIORef', newIORef, readIORef)
import Data.Map.Strict (Map)
import qualified Data.Map.Strict as Map
import Foreign
import System.IO.Unsafe (unsafePerformIO)
import Torch.Internal.Abi
import Torch.Internal.Enums (ErrorKind (KindNotImplemented))
import Torch.Internal.Error (refusal)

data Loan
  = -- | It must not throw.
    Callback (Scope -> Modes -> IO ())
  | -- | An exception on its way from a callback to the caller.
    Thrown SomeException
  | forall a. Memory (ForeignPtr a)

-- | The last token that was given out, and the loans.
data Table = Table !Token !(Map Token Loan)

table :: IORef Table
table = unsafePerformIO (newIORef (Table 0 Map.empty))
{-# NOINLINE table #-}

outstanding :: IO (Map Token Loan)
outstanding = (\(Table _ loans) -> loans) <$> readIORef table

foreign import ccall "wrapper" wrapTrampoline :: Trampoline -> IO (FunPtr Trampoline)

-- | It also tells this package's tokens from those of another binding in the process.
trampoline :: FunPtr Trampoline
trampoline = unsafePerformIO . wrapTrampoline $ \token owner modes -> do
  loan <- Map.lookup token <$> outstanding
  case loan of
    Just (Callback run) -> run owner modes
    _ -> pure ()
{-# NOINLINE trampoline #-}

-- | libtorch may run a callback on a thread of its own, which would corrupt the non-threaded runtime.
-- That runtime also interleaves callbacks on one OS thread, where the shim could not tell them apart.
checkLendable :: Loan -> IO ()
checkLendable (Callback _) =
  unless rtsSupportsBoundThreads . throwIO $
    refusal KindNotImplemented "a callback needs GHC's threaded runtime: link the program with -threaded"
checkLendable _ = pure ()

-- | Writes a loan as an argument. Exceptions must be masked until the shim has it.
lend :: Ptr Slot -> Loan -> IO Token
lend slot loan = do
  token <- atomicModifyIORef' table $ \(Table previous loans) ->
    let next = previous + 1 in (Table next (Map.insert next loan loans), next)
  token <$ (pokeWord slot 0 TagLoan >> pokeWord slot 1 token >> pokeWord slot 2 trampoline)

forget :: [Token] -> IO ()
forget tokens = atomicModifyIORef' table $ \(Table previous loans) ->
  (Table previous (foldr Map.delete loans tokens), ())

-- | Lets go of all that the shim has returned.
dropReturned :: IO ()
dropReturned = do
  loans <- outstanding
  unless (Map.null loans) (mask_ (allocaArray room drain))
  where
    room = 64
    drain tokens = do
      count <- atbTakeReturned trampoline tokens (fromIntegral room)
      unless (count == 0) (peekArray (fromIntegral count) tokens >>= forget >> drain tokens)

-- | The exception that a callback threw, if that caused an error.
causeOf :: Ptr Failure -> IO (Maybe SomeException)
causeOf failure = do
  loans <- outstanding
  token <- if Map.null loans then pure 0 else atbErrorCause failure trampoline
  pure $! case Map.lookup token loans of
    Just (Thrown exception) -> Just exception
    _ -> Nothing
