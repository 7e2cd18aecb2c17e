#include <atenbind/abi.h>
#include <stdlib.h>
