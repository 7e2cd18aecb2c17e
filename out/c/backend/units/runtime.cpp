// The runtime's functions, as one unit because each unit pays some seconds for libtorch's headers.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../autograd.cpp"
#include "../boxed.cpp"
#include "../devices.cpp"
#include "../ivalues.cpp"
#include "../printing.cpp"
#include "../syntax.cpp"
#include "../tensors.cpp"
// NOLINTEND(bugprone-suspicious-include)
