-- So that GHC reports every error, and not only those of the first kind.
{-# OPTIONS_GHC -fdefer-type-errors #-}

module Main (main, plain, recurrent, loss, twice, lazily, mixed) where

import qualified Torch as T
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import Torch.Notation
import qualified Torch.Pure as P

plain :: T.Tensor -> IO (T.Tensor, T.Tensor, T.Tensor)
plain x = NN.linear 1 1 >>= (`Module.forwardLstm` x) -- refused

recurrent, loss :: T.Tensor -> IO T.Tensor
recurrent x = NN.lstm 1 1 >>= (`Module.forward` x) -- refused
loss x = NN.mseLoss >>= (`Module.forward` x) -- refused

twice :: IO T.Tensor
twice = let y = T.randn [2] in y .- y -- refused

lazily :: T.Tensor -> String
lazily = show -- refused

mixed :: P.Tensor -> IO T.Tensor
mixed = T.zeroInPlace -- refused

main :: IO ()
main = T.ones [1] >>= \x -> x .- x >>= T.print
