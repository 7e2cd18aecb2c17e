// What GCC and Clang spell one way, and MSVC another.
#ifndef ATENBIND_COMPILER_H
#define ATENBIND_COMPILER_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__GNUC__) || defined(__clang__)
#define ATB_COLD __attribute__((cold))
#else
#define ATB_COLD
#endif

// For a thread-local variable that every call reads. It then costs one load, but comes from the
// loader's small reserve, so it must be a few words at most. Other platforms are quick by default.
#if defined(__x86_64__) && defined(__GLIBC__)
#define ATB_QUICK_TLS __attribute__((tls_model("initial-exec")))
#else
#define ATB_QUICK_TLS
#endif

// Each of these stores the result, wrapped round, and tells whether it did not fit.
static inline bool atb_add_overflows(int64_t a, int64_t b, int64_t *sum) {
  *sum = (int64_t)((uint64_t)a + (uint64_t)b);
  return ((a ^ *sum) & (b ^ *sum)) < 0;
}

static inline bool atb_sub_overflows(int64_t a, int64_t b, int64_t *difference) {
  *difference = (int64_t)((uint64_t)a - (uint64_t)b);
  return ((a ^ b) & (a ^ *difference)) < 0;
}

static inline bool atb_mul_overflows(int64_t a, int64_t b, int64_t *product) {
  *product = (int64_t)((uint64_t)a * (uint64_t)b);
  return a == -1 ? b == INT64_MIN : a != 0 && *product / a != b;
}

// Compilers make one instruction of this.
static inline uint64_t atb_swap_bytes(uint64_t bits) {
  bits = (bits & 0x00ff00ff00ff00ff) << 8 | (bits >> 8 & 0x00ff00ff00ff00ff);
  bits = (bits & 0x0000ffff0000ffff) << 16 | (bits >> 16 & 0x0000ffff0000ffff);
  return bits << 32 | bits >> 32;
}

#endif
