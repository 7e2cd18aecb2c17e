# The changelog's upgrade steps, as far as the frozen programs need them.
s/^import Torch\.Infix$/import Torch.Notation/
