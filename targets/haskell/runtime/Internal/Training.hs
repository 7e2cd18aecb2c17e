-- | Gradients and optimisers for records of pure tensors.
module Torch.Internal.Training (grad, valueAndGrad, Trainer, newTrainer, trainerOptimizer, step) where

import Control.Monad (forM_, zipWithM_)
import Torch.Internal.Autodiff.Primitives (closeVariables, openVariables)
import Torch.Internal.Context (noGrad, scope, withoutModes)
import Torch.Internal.Error (naming)
import Torch.Internal.Indexing (Index (Ellipsis), setItem)
import qualified Torch.Internal.Objects as IO
import Torch.Internal.Pacing (collectYoungIfCheap)
import Torch.Internal.Parameters
import Torch.Internal.Pure
import Torch.Optim (Optimizer)
import qualified Torch.Optim.Optimizer as Optimizer
import qualified Torch.Runtime as IO

-- | The gradient of a function that gives one number, as a record like its argument. It may be nested.
grad :: Parameters a => (a -> Tensor) -> a -> a
grad function = snd . valueAndGrad function

-- | The function's value, and its gradient.
valueAndGrad :: Parameters a => (a -> Tensor) -> a -> (Tensor, a)
valueAndGrad function model = purely id $ do
  collectYoungIfCheap
  variables <- naming "grad" (openVariables (map variable (tensorsOf model)))
  (value, gradients) <- closeVariables (held (function (withTensors model (map Held variables)))) variables
  pure (Held value, withTensors model (map Held gradients))

-- | The literal 3 would be an integer, which has no gradient.
variable :: Tensor -> IO.Tensor
variable (Number scalar) = held (Number (scalar * 1.0))
variable (Held handle) = handle

-- | An optimiser, and the tensors of 'IO' that it changes. Only one thread at a time may use it.
data Trainer a = Trainer [IO.Tensor] Optimizer

-- | For a scheduler, or to save the optimiser's state.
trainerOptimizer :: Trainer a -> Optimizer
trainerOptimizer (Trainer _ optimizer) = optimizer

-- | Takes any optimiser's constructor, such as @Optim.adam@, and a model of the shape that it will train.
newTrainer :: Parameters a => ([IO.Tensor] -> IO Optimizer) -> a -> IO (Trainer a)
newTrainer optimizerOf model = do
  own <- withoutModes (mapM (thaw . Held . variable) (tensorsOf model) >>= openVariables)
  Trainer own <$> optimizerOf own

-- | @step trainer model gradients@ gives the model after one step of the optimiser.
step :: Parameters a => Trainer a -> a -> a -> IO a
step (Trainer own optimizer) model gradients = scope $ do
  let fitting = tensorsOf . withTensors (withTensors model (map Held own)) . tensorsOf
  noGrad (zipWithM_ (\target -> setItem target [Ellipsis] . held) own (fitting model))
  forM_ (zip own (fitting gradients)) $ \(target, gradient) -> thaw gradient >>= IO.setGrad target
  Optimizer.step optimizer
  withTensors model <$> mapM freeze own
