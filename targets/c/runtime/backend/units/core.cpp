// The path of every call, as one unit so that its small steps are inlined into each other.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../core/call.cpp"
#include "../core/convert.cpp"
#include "../core/entry.cpp"
#include "../core/errors.cpp"
#include "../core/handles.cpp"
#include "../core/modes.cpp"
#include "../core/routes.cpp"
#include "../core/scopes.cpp"
#include "../memory/pressure.cpp"
// NOLINTEND(bugprone-suspicious-include)
