// The layers, as one unit.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../parts/nn/layer.cpp"
#include "../parts/nn/settings.cpp"
#include "../parts/nn/words.cpp"

// Other units share these headers' functions, so they are read while the optimiser is on.
#include "../functions/functions.h"
#include <ATen/Context.h>

// The rest only strings operators together. Optimising it would lengthen this unit's build by over
// a third, to save much less than one operator's dispatch in each layer.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC push_options
#pragma GCC optimize("O0")
#endif
#include "../parts/nn/clipping.cpp"
#include "../parts/nn/construct.cpp"
#include "../parts/nn/init.cpp"
#include "../parts/nn/layers/activations.cpp"
#include "../parts/nn/layers/adaptive.cpp"
#include "../parts/nn/layers/attention.cpp"
#include "../parts/nn/layers/containers.cpp"
#include "../parts/nn/layers/convolutions.cpp"
#include "../parts/nn/layers/dropout.cpp"
#include "../parts/nn/layers/embeddings.cpp"
#include "../parts/nn/layers/linear.cpp"
#include "../parts/nn/layers/losses.cpp"
#include "../parts/nn/layers/norms.cpp"
#include "../parts/nn/layers/pooling.cpp"
#include "../parts/nn/layers/recurrent.cpp"
#include "../parts/nn/layers/shapes.cpp"
#include "../parts/nn/layers/transformers.cpp"
#include "../parts/nn/layers/upsampling.cpp"
#include "../parts/nn/members.cpp"
#include "../parts/nn/moves.cpp"
#include "../parts/nn/state.cpp"
#include "../parts/nn/text.cpp"
#include "../parts/nn/walks.cpp"
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC pop_options
#endif
// NOLINTEND(bugprone-suspicious-include)
