// The runtime's functions that need the headers of autograd's engine and the profiler.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../functions/custom_gradients.cpp"
#include "../functions/profiler.cpp"
#include "../functions/sharing.cpp"
#include "../functions/streams.cpp"
#include "../functions/switches.cpp"
// NOLINTEND(bugprone-suspicious-include)
