#include "module.h"

#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>

void atb_new_nccl(c10::intrusive_ptr<c10d::Backend> &result,
                  const c10::intrusive_ptr<c10d::Store> &store, int rank, int size,
                  std::chrono::milliseconds timeout) {
  auto options = c10d::ProcessGroupNCCL::Options::create();
  options->timeout = timeout;
  result = c10::make_intrusive<c10d::ProcessGroupNCCL>(store, rank, size, options);
}
