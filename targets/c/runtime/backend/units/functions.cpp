// The runtime's functions, as one unit because each unit pays some seconds for libtorch's headers.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../core/boxed.cpp"
#include "../core/declared.cpp"
#include "../core/ivalues.cpp"
#include "../functions/autograd.cpp"
#include "../functions/by_name.cpp"
#include "../functions/devices.cpp"
#include "../functions/printing.cpp"
#include "../functions/syntax.cpp"
#include "../functions/tensors.cpp"
// NOLINTEND(bugprone-suspicious-include)
