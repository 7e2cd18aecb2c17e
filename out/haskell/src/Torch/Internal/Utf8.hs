-- | Text to and from the shim, which is UTF-8 whatever the locale.
module Torch.Internal.Utf8 (encode, decode, decodeTerminated) where

import Data.Char (ord)
import Foreign
import Foreign.C (CString, CStringLen)
import qualified GHC.Foreign
import GHC.IO.Encoding (TextEncoding)
import GHC.IO.Encoding.Failure (CodingFailureMode (TransliterateCodingFailure))
import GHC.IO.Encoding.UTF8 (mkUTF8)

-- | At most four bytes for each character.
encode :: String -> [Word8]
encode = concatMap (map fromIntegral . bytes . ord)
  where
    bytes code
      | code < 0x80 = [code]
      | code < 0x800 = sequenceOf 0xC0 1 code
      -- GHC puts a byte of a path here when the locale cannot decode it.
      | code >= 0xDC80 && code <= 0xDCFF = [code - 0xDC00]
      | code < 0x10000 = sequenceOf 0xE0 2 code
      | otherwise = sequenceOf 0xF0 3 code
    sequenceOf lead count code =
      (lead .|. shiftR code (6 * count)) : [0x80 .|. shiftR code (6 * n) .&. 0x3F | n <- [count - 1, count - 2 .. 0]]

decode :: CStringLen -> IO String
decode = GHC.Foreign.peekCStringLen lenient

decodeTerminated :: CString -> IO String
decodeTerminated = GHC.Foreign.peekCString lenient

lenient :: TextEncoding
lenient = mkUTF8 TransliterateCodingFailure
