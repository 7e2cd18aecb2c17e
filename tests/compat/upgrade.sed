# The changelog's upgrade steps, as far as the frozen programs need them.
s/^import Torch\.Infix$/import Torch.Notation/
s/^(import Data\.Map \(Map, \(!\))\)$/\1, fromList)/
s/T\.loadSafetensors path/fromList <$> &/
# A frame with no flags now gets a wide integer as ATB_UNSIGNED, which is 18.
s/failure \|\| (.*tag) <= DICT/!failure \&\& \1 == 18/
s/Map<string, Tensor>/System.Collections.Generic.IDictionary<string, Tensor>/
