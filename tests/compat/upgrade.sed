# The changelog's upgrade steps, as far as the frozen programs need them.
s/^import Torch\.Infix$/import Torch.Notation/
# A frame with no flags now gets a wide integer as ATB_UNSIGNED, which is 18.
s/failure || \(.*tag\) <= DICT/!failure \&\& \1 == 18/
