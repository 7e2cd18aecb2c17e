{-# LANGUAGE TypeApplications #-}

-- | Everyday spellings. Much of the test is that bare literals compile with no warning.
module Notation (cases) where

import Check
import Control.Exception (bracket_)
import Data.Complex (Complex (..))
import Data.Word (Word8)
import qualified Torch as T
import Torch.Notation

cases :: [Case]
cases =
  [ ("scalars choose a dtype", scalarLiterals),
    ("typed literals keep theirs", typedLiterals),
    ("lists that are no tensor", badLiterals),
    ("reading lists back", readingBack),
    ("rows", rows),
    ("arithmetic with plain numbers", arithmetic),
    ("comparisons", comparisons),
    ("a formula that is named twice is the same twice", named),
    ("brackets", brackets)
  ]

scalarLiterals :: IO ()
scalarLiterals = do
  T.tensor @[[T.Scalar]] [[1, -2], [9007199254740993, 4]] `hasElements` [1, -2, 9007199254740993, 4 :: Int]
  T.tensor @[[[T.Scalar]]] [[[1, 2.5]], [[3, 4]]] `hasElements` [1, 2.5, 3, 4 :: Float]
  T.tensor @[[[T.Scalar]]] [[[1, 2.5]], [[3, 4]]] `hasShape` [2, 1, 2]
  T.tensor @T.Scalar 7 `hasShape` []
  T.tensor @[T.Scalar] [] >>= T.dtype `is` T.Float32
  T.tensor [T.BoolScalar True] `hasElements` [True]
  T.tensor [T.BoolScalar True, 2] `hasElements` [1, 2 :: Int]
  T.tensor [1, T.ComplexScalar (0 :+ 1)] `hasElements` [1, 0 :+ 1 :: Complex Float]
  bracket_ (T.setDefaultDtype T.Float64) (T.setDefaultDtype T.Float32) (T.tensor [0.1 :: T.Scalar])
    `hasElements` [0.1 :: Double]
  leavesNoHandles (T.tensor [0.5 :: T.Scalar] >>= T.free)

typedLiterals :: IO ()
typedLiterals = do
  T.tensor [[1, 2], [3, 4 :: Double]] `hasElements` [1, 2, 3, 4 :: Double]
  T.tensor @[Word8] [1, 255] `hasElements` [1, 255 :: Word8]
  T.tensor [[True], [False]] `hasElements` [True, False]
  T.tensor @[[Float]] [[], []] `hasShape` [2, 0]

badLiterals :: IO ()
badLiterals = do
  failsSaying T.KindValue "at [1, 0] has length 1, but those before it have 2" (T.tensor [[[1, 2]], [[3 :: Int]]])
  failsSaying T.KindValue "does not fit" (T.tensor [18446744073709551615 :: T.Scalar])
  failsIn "tensor" (T.tensor [[1 :: Int], []])

readingBack :: IO ()
readingBack = do
  grid >>= T.t >>= T.toLists `is` [[0, 3], [1, 4], [2, 5 :: Int]]
  let cube = [[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12 :: Float]]]
  T.tensor cube >>= T.toLists `is` cube
  T.zeros [2, 0, 3] >>= T.toLists @[[Float]] `is` [[], []]
  halves <- T.tensor [[0.5], [2 :: Float]] >>= (`T.toDtype` T.Float16)
  leavesNoHandles (T.toLists halves `is` [[T.FloatScalar 0.5], [T.FloatScalar 2]])
  failsSaying T.KindValue "shape [2,3] is no list of depth 1" (grid >>= T.toLists @Int)
  failsIn "toLists" (grid >>= T.toLists @[Float])

rows :: IO ()
rows = do
  x <- grid
  [first, second] <- T.rows x
  pure second `hasElements` [3, 4, 5 :: Int]
  T.zeroInPlace first >> pure x `hasElements` [0, 0, 0, 3, 4, 5 :: Int]
  length <$> (T.zeros [0, 2] >>= T.rows) `is` 0
  failsSaying T.KindType "no rows" (T.zeros [] >>= T.rows)

arithmetic :: IO ()
arithmetic = do
  x <- ints [3, 4]
  2 .* x .** 2 .- x .% 2 .+ (-1) `hasElements` [16, 31 :: Int]
  1 .- x .* 0.5 `hasElements` [-0.5, -1 :: Float]
  6 ./ x .+ scalarOperand (T.FloatScalar 0.5) .+ fromIntegral (1 :: Int) `hasElements` [3.5, 3 :: Float]
  let halve y = y ./ 2
      project y = y .@ x .+ 1
  halve x `hasElements` [1.5, 2 :: Float]
  project x `hasElements` [26 :: Int]
  failsIn "(.+)" (ints [1, 2, 3] >>= (x .+))

comparisons :: IO ()
comparisons = do
  x <- ints [1, 2, 3]
  let marks masks = mapM (>>= fmap (map fromEnum) . T.toList @Bool) masks
  marks [x .== 2, x ./= 2, x .< 2, x .<= 2, x .> 2, x .>= 2]
    `is` [[0, 1, 0], [1, 0, 1], [1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 1, 1]]
  marks [1.5 .< x, x .* x .> x .+ 2, (x .> 1) .== 0] `is` [[0, 1, 1], [0, 0, 1], [1, 0, 0]]
  failsIn "(./=)" (ints [1, 2] >>= (x ./=))

named :: IO ()
named = do
  x <- T.randn [2]
  let y = 2 .* x :: Formula
  y .- y `hasElements` [0, 0 :: Float]

brackets :: IO ()
brackets = do
  x <- grid
  x .! [T.All, T.From 1] `hasElements` [1, 2, 4, 5 :: Int]
  x .! [T.UpTo 1] .! [T.At 0, T.Between 1 (-1)] .* 10 `hasElements` [10 :: Int]
  failsIn "(.!)" (x .! [T.At 2])
