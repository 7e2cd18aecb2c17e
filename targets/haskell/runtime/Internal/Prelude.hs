-- | All that a generated module sees unqualified. It has no function that an operator could clash with.
module Torch.Internal.Prelude
  ( ByteString,
    module Prelude,
    module Torch.Internal.CallbackTypes,
    module Torch.Internal.Dynamic,
    module Torch.Internal.Enums,
    module Torch.Internal.ObjectTypes,
    module Torch.Internal.Values,
  )
where

import Data.ByteString (ByteString)
import Torch.Internal.CallbackTypes
import Torch.Internal.Dynamic (Value (..))
import Torch.Internal.Enums hiding (enumValue)
import Torch.Internal.ObjectTypes
import Torch.Internal.Values (Device, Scalar (..))
import Prelude (Bool (..), Double, IO, Int, Maybe (..), String, (<$>), (<*>))
