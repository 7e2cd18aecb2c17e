// The optimisers and schedulers of the optional part nn, less their steps.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../parts/nn/optim/algorithms.cpp"
#include "../parts/nn/optim/cycles.cpp"
#include "../parts/nn/optim/grad_scaler.cpp"
#include "../parts/nn/optim/lbfgs.cpp"
#include "../parts/nn/optim/line_search.cpp"
#include "../parts/nn/optim/optimizer.cpp"
#include "../parts/nn/optim/plateau.cpp"
#include "../parts/nn/optim/scheduler.cpp"
#include "../parts/nn/optim/scheduler_state.cpp"
#include "../parts/nn/optim/schedules.cpp"
#include "../parts/nn/optim/state.cpp"
// NOLINTEND(bugprone-suspicious-include)
