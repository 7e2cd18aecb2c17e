-- | Text to and from the shim, which is UTF-8 whatever the locale.
module Torch.Internal.Utf8 (write, decode, decodeTerminated) where

import Data.ByteString.Builder.Extra (runBuilder)
import Data.ByteString.Builder.Prim (charUtf8, condB, liftFixedToBounded, primMapListBounded, word8, (>$<))
import Data.Char (ord)
import Foreign
import Foreign.C (CString, CStringLen)
import qualified GHC.Foreign
import GHC.IO.Encoding (TextEncoding)
import GHC.IO.Encoding.Failure (CodingFailureMode (TransliterateCodingFailure))
import GHC.IO.Encoding.UTF8 (mkUTF8)

-- | Writes at most four bytes for each character, and returns their end.
write :: Ptr Word8 -> String -> IO (Ptr Word8)
write start text = plusPtr start . fst <$> runBuilder encoded start (4 * length text)
  where
    encoded = primMapListBounded (condB isEscape lowByte charUtf8) text
    -- GHC puts a byte of a path here when the locale cannot decode it.
    isEscape character = character >= '\xDC80' && character <= '\xDCFF'
    lowByte = liftFixedToBounded (fromIntegral . ord >$< word8)

decode :: CStringLen -> IO String
decode = GHC.Foreign.peekCStringLen lenient

decodeTerminated :: CString -> IO String
decodeTerminated = GHC.Foreign.peekCString lenient

lenient :: TextEncoding
lenient = mkUTF8 TransliterateCodingFailure
