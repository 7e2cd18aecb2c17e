// The works of the benchmark in libtorch's own C++. Every language's bench program mirrors this:
// it answers each line "WORK COUNT" with the nanoseconds that COUNT rounds of that work took.
//
// usage: baseline [SHIM], to take the allocator of that library
#include "shim_allocator.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <c10/core/GradMode.h>

#include <chrono>
#include <iostream>
#include <map>
#include <thread>

namespace {

using Work = std::function<void(int64_t count)>;

template <class Round> Work times(Round round) {
  return [round](int64_t count) {
    while (count--)
      round();
  };
}

Work in_threads(size_t count) {
  return [count](int64_t rounds) {
    std::vector<std::thread> threads(count);
    for (std::thread &thread : threads)
      thread = std::thread([rounds] {
        at::init_num_threads();
        times([a = at::ones({1}), b = at::ones({1})] { a.add(b); })(rounds);
      });
    for (std::thread &thread : threads)
      thread.join();
  };
}

Work training() {
  std::vector<at::Tensor> w = {at::ones({128, 256}), at::ones({256}), at::ones({256, 10}),
                               at::ones({10})};
  for (at::Tensor &weight : w)
    weight.mul_(0.01).requires_grad_();
  return times([w, x = at::ones({64, 128}), y = at::ones({64, 10})] {
    at::mse_loss(x.matmul(w[0]).add(w[1]).relu().matmul(w[2]).add(w[3]), y).backward();
    c10::NoGradGuard no_grad;
    for (const at::Tensor &weight : w)
      weight.sub_(weight.grad(), 1e-6).mutable_grad().reset();
  });
}

} // namespace

int main(int argc, char **argv) {
  if (argc > 1 && !use_shim_allocator(dlopen(argv[1], RTLD_NOW))) {
    std::cerr << argv[1] << " did not install its allocator\n";
    return 2;
  }
  at::set_num_threads(1);
  const at::Tensor a = at::ones({1}), b = at::ones({1}), grid = at::ones({2, 3, 4});
  const at::Tensor image = at::ones({1, 1, 4, 4}), kernel = at::ones({1, 1, 2, 2});
  const std::vector<float> host(25'000'000, 1);
  const std::map<std::string, Work> works = {
      {"add", times([&] { a.add(b); })},
      {"conv2d", times([&] {
         at::conv2d(image, kernel, {}, {2, 2}, {1, 1});
       })},
      {"cat", times([&] {
         at::cat({grid, grid, grid}, 1);
       })},
      {"sum", times([&] {
         grid.sum({0, 2}, true);
       })},
      {"train", training()},
      {"threads_1", in_threads(1)},
      {"threads_2", in_threads(2)},
      {"copy", times([&] {
         static void *volatile copy; // so that the compiler keeps it
         copy = malloc(host.size() * sizeof(float));
         memcpy(copy, host.data(), host.size() * sizeof(float));
         free(copy);
       })},
  };
  std::string work;
  for (int64_t count = 0; std::cin >> work >> count;) {
    auto start = std::chrono::steady_clock::now();
    works.at(work)(count);
    std::cout << std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count()
              << std::endl;
  }
}
