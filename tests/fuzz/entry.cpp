// The build names the harness.
#include "readers.h"

#ifndef HARNESS
#define HARNESS read_pickle
#endif

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  try {
    atb::fuzz::HARNESS(atb::Source(data, size));
  } catch (const std::invalid_argument &) { // NOLINT(bugprone-empty-catch): a refusal is an answer
  }
  return 0;
}
