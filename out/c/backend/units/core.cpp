// The path of every call, as one unit so that its small steps are inlined into each other.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../call.cpp"
#include "../convert.cpp"
#include "../entry.cpp"
#include "../errors.cpp"
#include "../handles.cpp"
#include "../modes.cpp"
#include "../pressure.cpp"
#include "../scopes.cpp"
// NOLINTEND(bugprone-suspicious-include)
