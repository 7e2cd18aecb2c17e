{-# LANGUAGE AllowAmbiguousTypes #-}
{-# LANGUAGE ScopedTypeVariables #-}
{-# LANGUAGE TypeApplications #-}

-- | Copies each awkward tensor out and in again. tests/bindings/conversions/judge.py reads the lines.
module Main (main) where

import Control.Exception (try)
import Control.Monad (forM_)
import qualified Data.ByteString as Bytes
import Data.Char (intToDigit)
import Data.Complex (Complex)
import Data.List (intercalate)
import Foreign
import Foreign.C (CBool)
import System.Environment (getArgs)
import qualified Torch as T

type Conversions = [(String, IO String)]

digits :: [Word8] -> String
digits = concatMap (\byte -> map (intToDigit . fromIntegral) [byte `div` 16, byte `mod` 16])

hex :: forall a. Storable a => [a] -> IO String
hex items = withArrayLen items $ \count pointer ->
  digits <$> peekArray (count * sizeOf (undefined :: a)) (castPtr pointer)

describe :: T.Tensor -> IO String
describe t = do
  (dtype, shape) <- (,) <$> T.dtype t <*> T.shape t
  bytes <- T.view t [-1] >>= (`T.viewDtype` T.Uint8) >>= T.toList
  pure (unwords [show (T.enumValue dtype), intercalate "," (map show shape), digits bytes])

-- | Lists hold @a@, and memory holds @b@. They differ only for 'Bool'.
typedAs :: forall a b. (T.Element a, T.StorableElement b, Storable b) => (a -> b) -> T.Tensor -> Conversions
typedAs stored x =
  [ ("array", array >>= hex . map stored),
    ("array-in", array >>= \items -> T.shape x >>= (`T.fromList` items) >>= describe),
    ("value", value >>= hex . pure . stored),
    ("value-in", value >>= T.fromList [] . pure >>= describe),
    ("buffer", T.numel x >>= buffer)
  ]
  where
    array = T.toList @a x
    value = T.itemAs @a x
    buffer count = allocaArray (count + 1) $ \pointer ->
      T.copyToPtr @b x pointer (count + 1) >> peekArray count pointer >>= hex

typed :: forall a. (T.StorableElement a, Storable a) => T.Tensor -> Conversions
typed = typedAs (id @a)

byHostType :: T.ScalarType -> T.Tensor -> Conversions
byHostType dtype = case dtype of
  T.Bool -> typedAs (fromBool @CBool)
  T.Int8 -> typed @Int8
  T.Int16 -> typed @Int16
  T.Int32 -> typed @Int32
  T.Int64 -> typed @Int
  T.Uint8 -> typed @Word8
  T.Uint16 -> typed @Word16
  T.Uint32 -> typed @Word32
  T.Uint64 -> typed @Word64
  T.Float16 -> typed @T.Float16Bits
  T.Bfloat16 -> typed @T.Bfloat16Bits
  T.Float64 -> typed @Double
  T.Complex64 -> typed @(Complex Float)
  T.Complex128 -> typed @(Complex Double)
  _ -> typed @Float

spell :: T.Scalar -> IO String
spell (T.BoolScalar flag) = pure ("bool " ++ show (fromEnum flag))
spell (T.IntScalar number) = pure ("int " ++ show number)
spell (T.UnsignedScalar number) = pure ("int " ++ show number)
spell (T.FloatScalar number) = ("float " ++) <$> hex [number]
spell (T.ComplexScalar number) = ("complex " ++) <$> hex [number]

conversions :: T.ScalarType -> T.Tensor -> Conversions
conversions dtype x =
  byHostType dtype x
    ++ [ ("item", T.item x >>= spell),
         ("item-in", T.item x >>= T.scalarTensorWith T.scalarTensorOptions {T.scalarTensorDtype = Just dtype} >>= describe),
         ("bytes", digits . Bytes.unpack <$> T.toByteString x),
         ("bytes-in", T.toByteString x >>= \bytes -> T.shape x >>= \shape -> T.fromByteString dtype shape bytes >>= describe)
       ]

inMode :: String -> IO a -> IO a
inMode "no-grad" = T.noGrad
inMode "inference" = T.inferenceMode
inMode "autocast" = T.autocast T.DeviceCpu T.Bfloat16
inMode _ = id

main :: IO ()
main = do
  [path] <- getArgs
  tensors <- T.loadScriptModule path
  let run method = T.scriptModuleRunWith T.scriptModuleRunOptions {T.scriptModuleRunMethod = method} tensors
  T.IntValue count <- run "count" []
  forM_ [(n, made) | n <- [0 .. count - 1], made <- ["plain", "inference"]] $ \(n, made) -> do
    T.TensorValue x <- inMode made $ do
      T.TupleValue seed <- run "seed" [T.IntValue n]
      viewed <- T.callOperator "aten::view.dtype" seed
      run "make" (viewed ++ [T.IntValue n])
    dtype <- T.dtype x
    forM_ ["plain", "no-grad", "inference", "autocast"] $ \mode ->
      forM_ (conversions dtype x) $ \(name, convert) -> do
        outcome <- either (("error " ++) . show . T.enumValue . T.errorKind) id <$> try (inMode mode convert)
        putStrLn (unwords [show n, made, mode, name, outcome])
