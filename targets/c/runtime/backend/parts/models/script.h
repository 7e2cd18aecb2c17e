// What a handle to a TorchScript module really holds.
#pragma once

#include "models.h"

#include <torch/csrc/jit/api/module.h>

#include <shared_mutex>

namespace atb::script {

using torch::jit::Module;
using ExtraFiles = std::map<std::string, std::string>;

// A running method reads attributes with no lock of libtorch's, so replacing one must wait for it.
// A module and its submodules share one of these.
struct Turns {
  std::shared_mutex use;
  std::mutex queue; // keeps new readers behind a writer, which a busy server would starve
};

struct Held : Module {
  Held(const Module &module, ExtraFiles files, std::shared_ptr<Turns> shared)
      : Module(module), extra_files(std::move(files)), turns(std::move(shared)) {}

  ExtraFiles extra_files;
  std::shared_ptr<Turns> turns;
};

inline ScriptModule hold(const Module &module, ExtraFiles files = {},
                         std::shared_ptr<Turns> turns = std::make_shared<Turns>()) {
  return std::make_shared<Held>(module, std::move(files), std::move(turns));
}

inline const Held &held(const ScriptModule &self) {
  return static_cast<const Held &>(*self);
}

template <class Lock> Lock take_turn(const ScriptModule &self) {
  std::lock_guard<std::mutex> queued(held(self).turns->queue);
  return Lock(held(self).turns->use);
}

inline auto to_read(const ScriptModule &self) {
  return take_turn<std::shared_lock<std::shared_mutex>>(self);
}

inline auto to_change(const ScriptModule &self) {
  return take_turn<std::unique_lock<std::shared_mutex>>(self);
}

} // namespace atb::script
