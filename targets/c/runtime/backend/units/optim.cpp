// The optimisers and schedulers of the optional part nn, as one unit.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../parts/nn/optim/grad_scaler.cpp"
#include "../parts/nn/optim/record.cpp"
#include "../parts/nn/optim/single_updates.cpp"
#include "../parts/nn/optim/step.cpp"
#include "../parts/nn/optim/tensors.cpp"
#include "../parts/nn/optim/updates.cpp"

// The rest runs at most once a step, not once a parameter, so it is not worth optimising. See
// nn.cpp.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC push_options
#pragma GCC optimize("O0")
#endif
#include "../parts/nn/optim/algorithms.cpp"
#include "../parts/nn/optim/cycles.cpp"
#include "../parts/nn/optim/lbfgs.cpp"
#include "../parts/nn/optim/line_search.cpp"
#include "../parts/nn/optim/optimizer.cpp"
#include "../parts/nn/optim/plateau.cpp"
#include "../parts/nn/optim/scheduler.cpp"
#include "../parts/nn/optim/scheduler_state.cpp"
#include "../parts/nn/optim/schedules.cpp"
#include "../parts/nn/optim/state.cpp"
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC pop_options
#endif
// NOLINTEND(bugprone-suspicious-include)
