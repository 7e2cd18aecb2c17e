// What a handle to a TorchScript module really holds.
#pragma once

#include "../../functions/model_tensors.h"
#include "models.h"

#include <torch/csrc/jit/api/module.h>

namespace atb::script {

using torch::jit::Module;
using ExtraFiles = std::map<std::string, std::string>;

// What a module and its submodules share. A call that uses any of them claims this, and the
// tensors.
struct Family {
  explicit Family(const Module &outermost) : root(outermost) { list_tensors(); }

  // After a tensor has been replaced. Walking a script's attributes is too slow for each call.
  void list_tensors() {
    tensors.clear();
    for (const auto &value : root.attributes())
      if (value.isTensor())
        tensors.push_back(value.toTensor().unsafeGetTensorImpl());
    revision++;
  }

  Module root;
  std::vector<ClaimKey> tensors;
  uint64_t revision = 0;
};

struct Held : Module {
  Held(const Module &module, ExtraFiles files, std::shared_ptr<Family> shared)
      : Module(module), extra_files(std::move(files)), family(std::move(shared)) {}

  ExtraFiles extra_files;
  std::shared_ptr<Family> family;
};

inline ScriptModule hold(const Module &module, ExtraFiles files = {},
                         std::shared_ptr<Family> family = nullptr) {
  return std::make_shared<Held>(module, std::move(files),
                                family ? std::move(family) : std::make_shared<Family>(module));
}

inline const Held &held(const ScriptModule &self) {
  return static_cast<const Held &>(*self);
}

// Until the call ends.
inline void claim(const ScriptModule &self) {
  const Family &family = *held(self).family;
  claim_reads(ClaimKey{&family});
  claim_reads(family.tensors);
}

// Holds a module alone, with its tensors.
class Edit {
public:
  explicit Edit(const ScriptModule &self) : family_(*held(self).family) {
    for (uint64_t listed = 0; !claim_ || listed != family_.revision;) {
      claim_.reset();
      claim(self);
      listed = family_.revision;
      runtime::ModelKeys all;
      for (const auto &value : self->attributes())
        if (value.isTensor() && value.toTensor().defined())
          all.add(value.toTensor());
      claim_.emplace(std::move(all.keys.add(&family_)), all.may_be_in_any_graph);
    }
  }
  ~Edit() { family_.list_tensors(); }

private:
  Family &family_;
  Optional<WriteClaim> claim_;
};

} // namespace atb::script
