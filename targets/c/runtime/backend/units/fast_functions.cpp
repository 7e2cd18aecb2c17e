// The runtime's functions that run as often as an operator, or loop over data.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../core/boxed.cpp"
#include "../core/declared.cpp"
#include "../core/ivalues.cpp"
#include "../functions/arithmetic.cpp"
#include "../functions/host_data.cpp"
#include "../functions/indexing.cpp"
#include "../functions/source.cpp"
#include "../functions/stored_tensors.cpp"
#include "../functions/tensors.cpp"
// NOLINTEND(bugprone-suspicious-include)
