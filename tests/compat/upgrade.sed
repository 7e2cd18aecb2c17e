# The changelog's upgrade steps, as far as the frozen programs need them.
s/^import Torch\.Infix$/import Torch.Notation/
s/^(import Data\.Map \(Map, \(!\))\)$/\1, fromList)/
s/T\.loadSafetensors path/fromList <$> &/
# A frame with no flags now gets a wide integer as ATB_UNSIGNED, which is 18.
s/failure \|\| (.*tag) <= DICT/!failure \&\& \1 == 18/
s/Map<string, Tensor>/System.Collections.Generic.IDictionary<string, Tensor>/
# Haskell prints a tensor in IO, gives a literal its type, and takes no action for an operand.
s/(T\.getItem gradient .*|gradient \.! .*|T\.grad x) >>= print$/\1 >>= T.print/
s/^  print cache$/  T.print cache/
s/(T\.tensor \[\[1\.0)/\1 :: T.Scalar/
s/^  change <- m \.\* rate \.\/ \(T\.sqrt v \.\+ epsilon\)$/  change <- T.sqrt v >>= \\root -> m .* realToFrac rate .\/ (root .+ realToFrac epsilon)/
s/= (T\.lerpInPlace .*\)\)) \.\/ (\(1 - beta \^ step\))$/= \1 >>= (.\/ scalarOperand (T.FloatScalar \2))/
# Swift's shape needs no try.
s/print\(try (rows|sums)\.shape/print(\1.shape/
# An LSTM has a type of its own.
s/^\tembed, lstm, head \*nn\.Module$/\tembed, head *nn.Module\n\tlstm nn.LstmModule/
s/m\.Add\("lstm", (nn\.LSTM\(.*\))\),$/nn.AsLstm(m.Add("lstm", \1.Module)),/
s/^  let module, embed, lstm, head: NN\.Module$/  let module, embed, head: NN.Module\n  let lstm: NN.LstmModule/
