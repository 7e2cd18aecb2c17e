// Answers each line "WORK COUNT" with the nanoseconds of CPU time that COUNT rounds of it took,
// under one allocator of tensors.
//
// usage: allocators MODELS [LIBRARY], where LIBRARY is the shim or a mimalloc
#include "shim_allocator.h"

#include <ATen/ATen.h>
#include <torch/csrc/jit/api/module.h>
#include <torch/csrc/jit/serialization/import.h>

#include <ctime>
#include <iostream>
#include <map>
#include <thread>

namespace {

struct Mimalloc : c10::Allocator {
  void *(*take)(size_t size, size_t alignment) = nullptr;
  c10::DeleterFnPtr give_back = nullptr;

  c10::DataPtr allocate(size_t size) override {
    void *data = take(size, 64);
    return {data, data, give_back, c10::kCPU};
  }
  c10::DeleterFnPtr raw_deleter() const override { return give_back; }
  void copy_data(void *to, const void *from, size_t size) const override {
    default_copy_data(to, from, size);
  }
} mimalloc;

bool install(const char *path) {
  void *library = dlopen(path, RTLD_NOW);
  if (use_shim_allocator(library))
    return true;
  mimalloc.take = reinterpret_cast<decltype(mimalloc.take)>(dlsym(library, "mi_malloc_aligned"));
  mimalloc.give_back = reinterpret_cast<c10::DeleterFnPtr>(dlsym(library, "mi_free"));
  c10::SetCPUAllocator(&mimalloc);
  return mimalloc.take;
}

// Each also leaves a small tensor behind, as a server's results do.
void many_threads() {
  std::vector<std::thread> threads(32);
  for (std::thread &thread : threads)
    thread = std::thread([] {
      std::vector<at::Tensor> results;
      results.reserve(100);
      for (int round = 0; round < 100; round++)
        results.push_back(at::ones({1 << 20}).sum());
    });
  for (std::thread &thread : threads)
    thread.join();
}

} // namespace

int main(int argc, char **argv) try {
  if (argc < 2 || (argc > 2 && !install(argv[2])))
    return 2;
  const std::string folder = argv[1];
  torch::jit::Module resnet, transformer;
  at::Tensor one = at::ones({1}), large, image, tokens;
  std::vector<at::Tensor> results;
  auto classify = [&] {
    at::NoGradGuard no_grad;
    return resnet.forward({image}).toTensor();
  };
  const std::map<std::string, std::function<void()>> works = {
      {"load",
       [&] {
         resnet = torch::jit::load(folder + "/resnet.pt");
         transformer = torch::jit::load(folder + "/transformer.pt");
         image = at::randn({1, 3, 224, 224});
         tokens = at::randn({8, 64, 256});
       }},
      {"fill", [&] { large = at::ones({10'000'000}); }},
      {"add", [&] { one.add(one); }},
      {"pointwise", [&] { large.mul(2).add(large).relu(); }},
      {"resnet", classify},
      {"train", [&] { transformer.forward({tokens}).toTensor().square().mean().backward(); }},
      {"results", [&] { results.push_back(classify()); }},
      {"threads", many_threads}};
  std::string work;
  for (int count = 0; std::cin >> work >> count;) {
    const std::function<void()> &round = works.at(work);
    std::clock_t start = std::clock();
    while (count--)
      round();
    std::cout << (std::clock() - start) * (1'000'000'000 / CLOCKS_PER_SEC) << '\n' << std::flush;
  }
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
