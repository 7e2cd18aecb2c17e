-- | Trains a classifier as one rank of a job. Each rank sees its own share of the data, and all end
-- with the same weights. It reads RANK, WORLD_SIZE, MASTER_ADDR and MASTER_PORT.
--
-- > cabal build parallel && torchrun --nproc-per-node 2 --no-python "$(cabal list-bin parallel)"
module Main (main) where

import Control.Monad (forM, forM_, (>=>))
import GHC.Float (float2Double)
import System.IO (hFlush, stdout)
import Text.Printf (printf)
import qualified Torch as T
import qualified Torch.Dist as Dist
import qualified Torch.Dist.ProcessGroup as Group
import qualified Torch.NN as NN
import qualified Torch.NN.Module as Module
import qualified Torch.Optim as Optim
import qualified Torch.Optim.Optimizer as Optimizer

rows, batch, epochs :: Int
(rows, batch, epochs) = (4096, 32, 10)

main :: IO ()
main = do
  group <- Dist.initProcessGroup
  rank <- Group.rank group

  -- Every rank makes the same data, and a model of its own, which rank 0's then replaces.
  inputs <- T.manualSeed 0 >> T.randn [rows, 16]
  labels <- T.narrow inputs 1 0 4 >>= T.abs >>= T.argmaxWith T.argmaxOptions {T.argmaxDim = Just 1}
  model <- T.manualSeed (rank + 1) >> sequence [NN.linear 16 64, NN.relu, NN.linear 64 4] >>= NN.sequential
  _ <- Dist.newDataParallel group model
  adam <- Module.parameters model >>= Optim.adamWith Optim.adamOptions {Optim.adamLr = 0.01}

  forM_ [0 .. epochs - 1] $ \epoch -> T.scope $ do
    share <- Group.sampleIndicesWith Group.sampleIndicesOptions {Group.sampleIndicesEpoch = epoch} group rows
    count <- T.size share 0
    losses <- forM [0, batch .. count - batch] $ \start -> T.scope $ do
      chosen <- T.narrow share 0 start batch
      Optimizer.zeroGrad adam
      scores <- T.indexSelect inputs 0 chosen >>= Module.forward model
      loss <- T.indexSelect labels 0 chosen >>= T.crossEntropyLoss scores
      T.backward loss >> Optimizer.step adam
      T.itemAs loss
    printf "rank %d epoch %d loss %.4f\n" rank (epoch + 1) (last losses :: Float) >> hFlush stdout

  sums <- Module.parameters model >>= mapM (T.abs >=> T.sum >=> T.itemAs)
  Group.leave group
  printf "checksum %.6f\n" (sum (map float2Double sums))
