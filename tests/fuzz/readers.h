// The harnesses of the shim's readers. Each gets any bytes, and may refuse them by throwing
// std::invalid_argument. entry.cpp makes a fuzzer of one.
#pragma once

#include "../../targets/shim/backend/functions/source.h"

#include <cstdlib>

namespace atb::fuzz {

inline void require(bool condition) {
  if (!condition)
    abort();
}

void read_safetensors(const Source &source);
void read_index(const Source &source);
void read_pickle(const Source &source);
void read_archive(const Source &source);
void read_npy(const Source &source);
void read_program(const Source &source);
void read_weights(const Source &source);

} // namespace atb::fuzz
