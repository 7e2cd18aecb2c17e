// The optional part dist.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../parts/dist/blocking.cpp"
#include "../parts/dist/buckets.cpp"
#include "../parts/dist/collectives.cpp"
#include "../parts/dist/data_parallel.cpp"
#include "../parts/dist/group.cpp"
#include "../parts/dist/join.cpp"
#include "../parts/dist/reducer.cpp"
#include "../parts/dist/replica.cpp"
#include "../parts/dist/signatures.cpp"

#ifdef ATB_WITHOUT_C10D
#include "../parts/dist/no_c10d.cpp"
#else
#include "../parts/dist/c10d/gloo.cpp"
#include "../parts/dist/c10d/inheritance.cpp"
#include "../parts/dist/c10d/lane.cpp"
#include "../parts/dist/c10d/meeting.cpp"
#include "../parts/dist/c10d/nccl.cpp"
#include "../parts/dist/c10d/sockets.cpp"
#include "../parts/dist/c10d/transport.cpp"
#endif
// NOLINTEND(bugprone-suspicious-include)
