// What the module libatenbind_nccl exports. It is built with the same libtorch as the backend.
#pragma once

#include <torch/csrc/distributed/c10d/Backend.hpp>
#include <torch/csrc/distributed/c10d/Store.hpp>

extern "C" void atb_new_nccl(c10::intrusive_ptr<c10d::Backend> &result,
                             const c10::intrusive_ptr<c10d::Store> &store, int rank, int size,
                             std::chrono::milliseconds timeout);
