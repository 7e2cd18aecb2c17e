// What the optimisers of the optional part nn run for each parameter, in each step.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../parts/nn/optim/record.cpp"
#include "../parts/nn/optim/single_updates.cpp"
#include "../parts/nn/optim/step.cpp"
#include "../parts/nn/optim/tensors.cpp"
#include "../parts/nn/optim/updates.cpp"
// NOLINTEND(bugprone-suspicious-include)
