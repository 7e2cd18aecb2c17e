{-# LANGUAGE BangPatterns #-}

-- | Readers for the results of a call. Import it qualified.
module Torch.Internal.Result
  ( Result (Same),
    ownerOf,
    slotCount,
    readAll,
    byWord,
    none,
    bool,
    int,
    unsigned,
    double,
    complex,
    scalar,
    enum,
    device,
    string,
    bytes,
    object,
    tensor,
    maybe,
    list,
    tuple,
    dict,
  )
where

import Control.Exception (throwIO)
import Control.Monad (unless, (<$!>))
import Data.ByteString (ByteString, packCStringLen)
import Data.Complex (Complex (..))
import Foreign
import Foreign.C (CStringLen)
import Torch.Internal.Abi
import Torch.Internal.Backstop (attachBackstop)
import Torch.Internal.Enums (Enumeration, ErrorKind (KindValue))
import Torch.Internal.Error (findMember, refusal)
import Torch.Internal.PendingBackstops (attachBackstopSoon)
import Torch.Internal.Objects
import qualified Torch.Internal.Utf8 as Utf8
import Torch.Internal.Values
import Prelude hiding (maybe)

-- | Who releases the handles of a call's results.
data Owner
  = Scope
  | Collector
  | -- | They are all small, so they can wait.
    CollectorLater

ownerOf :: Word64 -> Owner
ownerOf flags
  | flags .&. flagScoped /= 0 = Scope
  | flags .&. flagSmall /= 0 = CollectorLater
  | otherwise = Collector

data Result a
  = -- | An argument that is handed back. It takes no slot.
    Same a
  | -- | Reads a number of slots, given who releases their handles.
    Slots !Int (Owner -> Ptr Slot -> IO a)

instance Functor Result where
  fmap convert result = Same convert <*> result

instance Applicative Result where
  pure = Same
  first <*> second = Slots (slotCount first + slotCount second) $ \owner slots ->
    readAll first owner slots <*> readAll second owner (slotAt slots (slotCount first))
  {-# NOINLINE (<*>) #-}

slotCount :: Result a -> Int
slotCount (Same _) = 0
slotCount (Slots count _) = count

-- | Takes over the handles and the memory in the slots. Exceptions must be masked.
readAll :: Result a -> Owner -> Ptr Slot -> IO a
readAll (Same result) _ _ = pure result
readAll (Slots _ reader) owner slots = reader owner slots

plain :: (Ptr Slot -> IO a) -> Result a
plain reader = Slots 1 (const reader)

-- | Chooses a reader by the tag of a slot.
byTag :: (Int64 -> Result a) -> Result a
byTag = byWord 0

byWord :: Int -> (Int64 -> Result a) -> Result a
byWord index choose = Slots 1 $ \owner slot -> peekWord slot index >>= \word -> readAll (choose word) owner slot

none :: Result ()
none = Same ()

bool :: Result Bool
bool = plain $ \slot -> (/= (0 :: Int64)) <$!> peekWord slot 1

int :: Result Int
int = plain (`peekWord` 1)

unsigned :: Result Word64
unsigned = plain (`peekWord` 1)

double :: Result Double
double = plain (`peekWord` 1)

complex :: Result (Complex Double)
complex = plain $ \slot -> (:+) <$> peekWord slot 1 <*> peekWord slot 2

scalar :: Result Scalar
scalar = byTag $ \tag -> case tag of
  TagBool -> BoolScalar <$> bool
  TagInt -> IntScalar <$> int
  TagUnsigned -> UnsignedScalar <$> unsigned
  TagFloat -> FloatScalar <$> double
  _ -> ComplexScalar <$> complex

enum :: Enumeration a => Result a
enum = plain $ \slot -> do
  number <- peekWord slot 1
  case findMember number of
    Just member -> pure member
    Nothing -> throwIO (refusal KindValue ("this package has no name for the value " ++ show number))
{-# NOINLINE enum #-}

device :: Result Device
device = Slots 1 $ \owner slot -> do
  kind <- readAll enum owner slot
  index <- peekWord slot 2
  pure (Device kind (if index < 0 then Nothing else Just index))

string :: Result String
string = copied Utf8.decode

bytes :: Result ByteString
bytes = copied packCStringLen

copied :: (CStringLen -> IO a) -> Result a
copied copy = plain $ \slot -> do
  memory <- (,) <$> peekWord slot 1 <*> peekWord slot 2
  copy memory <* atbValueFree slot

object :: Object a => Result a
object = Slots 1 $ \owner slot -> do
  tag <- peekWord slot 0
  handle <- if tag == TagHandle || tag == TagObject then peekWord slot 1 else pure 0
  reference <- newReference handle
  unless (handle == 0) $ case owner of
    Scope -> pure ()
    Collector -> attachBackstop reference
    CollectorLater -> attachBackstopSoon reference
  pure $! fromReference reference
{-# INLINE object #-}

tensor :: Result Tensor
tensor = object
{-# NOINLINE tensor #-}

maybe :: Result a -> Result (Maybe a)
maybe present = byTag $ \tag -> if tag == TagNone then Same Nothing else Just <$> present
{-# NOINLINE maybe #-}

-- | An item may take several slots.
list :: Result a -> Result [a]
list item = Slots 1 $ \owner slot -> do
  items <- peekWord slot 1
  let readBefore 0 later = pure later
      readBefore !end later = do
        let start = end - slotCount item
        readAll item owner (slotAt items start) >>= readBefore start . (: later)
  count <- peekWord slot 2
  readBefore count [] <* atbValueFree slot
{-# NOINLINE list #-}

-- | Takes a reader of all the members.
tuple :: Result a -> Result a
tuple members = Slots 1 $ \owner slot -> (peekWord slot 1 >>= readAll members owner) <* atbValueFree slot
{-# NOINLINE tuple #-}

dict :: Result k -> Result v -> Result [(k, v)]
dict key item = list ((,) <$> key <*> item)
{-# NOINLINE dict #-}
