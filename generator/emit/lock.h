// Keeps two runs from working in one folder at once. The system drops a killed run's locks.
#pragma once

#include "emit/output.h"

typedef VECTOR(intptr_t) Locks;

// Waits for each output's folder. A writer makes the folder first, and readers share it.
Locks lock_outputs(Arena *arena, Outputs outputs, bool writing);
void unlock_outputs(Locks locks);
