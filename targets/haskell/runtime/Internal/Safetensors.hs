-- | Safetensors files as maps.
module Torch.Internal.Safetensors (loadSafetensors, loadSafetensorsMetadata, saveSafetensors) where

import Data.Map (Map)
import qualified Data.Map as Map
import Torch.Internal.Error (naming)
import Torch.Internal.Objects (Tensor)
import Torch.Internal.Primitives

-- | Reads the tensors of a file onto the CPU.
loadSafetensors :: FilePath -> IO (Map String Tensor)
loadSafetensors path = Map.fromList . uncurry zip <$> naming "loadSafetensors" (readSafetensors path)

-- | Reads the metadata of a file.
loadSafetensorsMetadata :: FilePath -> IO (Map String String)
loadSafetensorsMetadata path =
  Map.fromList . uncurry zip <$> naming "loadSafetensorsMetadata" (readSafetensorsMetadata path)

-- | Writes tensors and metadata to a file, replacing it only once that is done.
saveSafetensors :: FilePath -> Map String Tensor -> Map String String -> IO ()
saveSafetensors path tensors metadata = naming "saveSafetensors" $
  writeSafetensors path (Map.keys tensors) (Map.elems tensors) (Map.keys metadata) (Map.elems metadata)
