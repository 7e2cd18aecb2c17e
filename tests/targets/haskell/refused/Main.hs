-- So that GHC reports every error, and not only those of the first kind.
{-# OPTIONS_GHC -fdefer-type-errors #-}

module Main (module Main) where

import qualified Torch as T
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import Torch.Notation
import qualified Torch.Pure as P

plain :: T.Tensor -> IO (T.Tensor, T.Tensor, T.Tensor)
plain x = NN.linear 1 1 >>= (`Module.forwardLstm` x) -- refused

linear, lstm, gru, cell, attention, decoder, transformer, loss, pair, triplet, gaussian, ctc, adaptive ::
  T.Tensor -> IO T.Tensor
linear x = NN.linear 1 1 >>= (`Module.forward` x)
lstm x = NN.lstm 1 1 >>= (`Module.forward` x) -- refused
gru x = NN.gru 1 1 >>= (`Module.forward` x) -- refused
cell x = NN.lstmCell 1 1 >>= (`Module.forward` x) -- refused
attention x = NN.multiheadAttention 1 1 >>= (`Module.forward` x) -- refused
decoder x = NN.transformerDecoderLayer 2 1 >>= (`Module.forward` x) -- refused
transformer x = NN.transformer >>= (`Module.forward` x) -- refused
loss x = NN.mseLoss >>= (`Module.forward` x) -- refused
pair x = NN.cosineEmbeddingLoss >>= (`Module.forward` x) -- refused
triplet x = NN.tripletMarginLoss >>= (`Module.forward` x) -- refused
gaussian x = NN.gaussianNllLoss >>= (`Module.forward` x) -- refused
ctc x = NN.ctcLoss >>= (`Module.forward` x) -- refused
adaptive x = NN.adaptiveLogSoftmaxWithLoss 4 4 [2] >>= (`Module.forward` x) -- refused

twice :: IO T.Tensor
twice = let y = T.randn [2] in y .- y -- refused

lazily :: T.Tensor -> String
lazily = show -- refused

mixed :: P.Tensor -> IO T.Tensor
mixed = T.zeroInPlace -- refused

main :: IO ()
main = T.ones [1] >>= \x -> x .- x >>= T.print
