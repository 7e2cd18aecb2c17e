-- | Callers of each operator of kinds.txt, as it was. One line is one call.
module Kinds where

import Torch
import Prelude (Double, IO, Int, Maybe (..), const, pure)

pairs :: Tensor -> [IO (Tensor, Tensor)]
pairs x =
  [ kRenamedResult x,
    kNamedResults x,
    kSwappedResults x
  ]

singles :: Tensor -> Int -> Double -> [IO Tensor]
singles x n f =
  [ kSymbolic x n,
    kExtraResult x,
    kOptionalResult x,
    kSwappedInts x n n,
    kSwappedDefaultsWith kSwappedDefaultsOptions {kSwappedDefaultsA = n, kSwappedDefaultsB = n} x,
    kLateSelf n x,
    kOptionalTensor x x,
    kOptionalInt x n,
    kOptionalList x [x],
    kNeededTensor x Nothing,
    kRenamedTensor x x,
    kRenamedInt x n,
    const (pure x) (kRenamedDefaultN kRenamedDefaultOptions),
    kKeywordTensor x x,
    kFirstDefault x,
    kLastDefaultWith kLastDefaultOptions {kLastDefaultN = n} x,
    kEarlyDefaultWith kEarlyDefaultOptions {kEarlyDefaultN = n} x,
    kOtherDefault x,
    kGainsDefault x n,
    const (pure x) (kLostArgumentN kLostArgumentOptions),
    kNewRequired x,
    kIntToScalar x n,
    kIntToFloat x n,
    kFloatToInt x f,
    kTensorToScalar x x,
    kGone x,
    kElderOld x n,
    kRicherOld x n,
    kHeirOld x n,
    kOwner x
  ]
