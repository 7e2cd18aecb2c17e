// A module's state under Python's keys, and its files.
#include "../../core/copying.h"
#include "../../functions/files.h"
#include "../../functions/model_tensors.h"
#include "../safetensors/safetensors.h"
#include "../weights/weights.h"
#include "tree.h"

#include <ATen/MemoryOverlap.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>

#include <unordered_set>

namespace atb::nn {
namespace {

using State = Dict<std::string, Tensor>;

// A tied tensor is there under each of its names.
void list_state(const Layer &layer, const std::string &prefix, State &state) {
  layer.claimed();
  for (const auto *members : {&layer.parameters, &layer.buffers})
    for (const Member &member : *members)
      if (member.persistent)
        state.emplace_back(prefix + member.name, member.tensor);
  for (const Child &child : layer.children)
    list_state(*child.module, format_text({prefix, child.name, "."}), state);
}

bool has_suffix(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

// Published weights may be older than this counter, so Python does without it too.
bool may_be_missing(const std::string &key) {
  return has_suffix("." + key, ".num_batches_tracked");
}

// Whatever would make the copy fail, which must be known before the first is made.
std::string obstacle(const Tensor &own, const Tensor &given) {
  if (!given.defined() || (given.is_meta() && !own.is_meta()))
    return "has no data";
  if (given.is_nested() || given.is_quantized() != own.is_quantized() ||
      given.layout() != own.layout())
    return "is laid out in another way than the module's";
  bool is_old_scalar = own.dim() == 0 && given.dim() == 1 && given.numel() == 1;
  if (given.sizes() != own.sizes() && !is_old_scalar)
    return format_text({"has the shape ", given.sizes(), ", but the module's has ", own.sizes()});
  if (own.is_inference() && !c10::InferenceMode::is_enabled())
    return "was made in inference mode, and can be loaded only there";
  if (own.layout() == at::kStrided && at::has_internal_overlap(own) == at::MemOverlap::Yes)
    return "is an expanded tensor in the module, which cannot be written to";
  return "";
}

std::string line_of_keys(const char *label, const Keys &keys) {
  std::string line;
  for (const std::string &key : keys)
    line += format_text({line.empty() ? label : ", ", key});
  return line;
}

// Converting may fail too, for a dtype that is only stored. One element tells.
void try_conversion(const Tensor &own, const Tensor &given) {
  if (given.scalar_type() != own.scalar_type() && given.layout() == at::kStrided && given.numel())
    given.new_empty({}, own.dtype()).copy_(given.as_strided({}, {}));
}

// The files belong to other parts, which a build may leave out.
[[maybe_unused, noreturn]] void fail_for_lack_of(const char *part, const std::string &path) {
  fail(ATB_KIND_NOT_IMPLEMENTED,
       format_text({path, " needs a shim built with -D", part, "=enabled"}));
}

#ifdef ATB_WITHOUT_WEIGHTS
State read_state(const std::string &path) {
  fail_for_lack_of("weights", path);
}

void save_as_checkpoint(const std::string &path, const State &) {
  fail_for_lack_of("weights", path);
}
#else
State read_state(const std::string &path) {
  return runtime::load_tensors(path, {});
}

void save_as_checkpoint(const std::string &path, const State &state) {
  c10::impl::GenericDict dict(c10::AnyType::get(), c10::AnyType::get());
  for (const auto &[key, tensor] : state)
    dict.insert(key, tensor);
  runtime::save_checkpoint(path, dict);
}
#endif

#ifdef ATB_WITHOUT_SAFETENSORS
void save_as_safetensors(const std::string &path, const State &) {
  fail_for_lack_of("safetensors", path);
}
#else
void save_as_safetensors(const std::string &path, const State &state) {
  runtime::save_safetensors(path, state, {{{"format", "pt"}}});
}
#endif

// Most published weights have the keys of Python's older weight_norm.
State with_current_keys(State state, const State &members) {
  for (const auto &member : members)
    for (auto [current, old] : {std::pair(".original0", "_g"), std::pair(".original1", "_v")}) {
      constexpr std::string_view kHolder = "parametrizations.";
      const std::string &key = member.first;
      size_t holder = has_suffix(key, current) ? key.rfind(kHolder) : std::string::npos;
      if (holder == std::string::npos)
        continue;
      std::string older = key.substr(0, key.rfind('.')).erase(holder, kHolder.size()) + old;
      for (auto &entry : state)
        if (entry.first == older)
          entry.first = key;
    }
  return state;
}

// `is_ours` says that nothing else has the state's tensors.
std::tuple<Keys, Keys> load_state(const Module &self, State state, bool strict, bool is_ours) {
  WholeModule whole(self);
  State members;
  list_state(*self, "", members);
  state = with_current_keys(std::move(state), members);
  std::unordered_map<std::string_view, const Tensor *> unused;
  for (const auto &[key, tensor] : state)
    unused[key] = &tensor;

  SharedBuffers shared = find_shared_buffers(whole.modules());
  auto identity = [&](const Tensor &own) {
    auto first = shared.find(own.unsafeGetTensorImpl());
    return (first == shared.end() ? own : first->second).unsafeGetTensorImpl();
  };
  // A tied tensor needs only one of its names, which is how most published files have it.
  std::unordered_map<const void *, const Tensor *> tied;
  for (const auto &[key, own] : members)
    if (auto found = unused.find(key); found != unused.end())
      tied[identity(own)] = found->second;

  Keys missing, unexpected;
  std::string problems;
  std::vector<std::pair<Tensor, Tensor>> copies;
  for (const auto &[key, own] : members) {
    auto found = unused.find(key);
    if (found == unused.end()) {
      auto other = tied.find(identity(own));
      if (other == tied.end() && !may_be_missing(key))
        missing.push_back(key);
      else if (own.is_meta() && other != tied.end())
        copies.emplace_back(own, *other->second);
      else if (own.is_meta() && !copies.empty())
        copies.emplace_back(own, at::zeros({}, copies.back().second.device()));
      continue;
    }
    std::string problem = obstacle(own, *found->second);
    if (!problem.empty())
      problems += format_text({"\n  ", key, " ", problem});
    copies.emplace_back(own, *found->second);
    unused.erase(found);
  }
  for (const auto &entry : state)
    if (unused.erase(entry.first))
      unexpected.push_back(entry.first);
  if (strict)
    problems = format_text({line_of_keys("\n  missing keys: ", missing),
                            line_of_keys("\n  unexpected keys: ", unexpected), problems});
  if (!problems.empty())
    reject({"the state does not fit ", self->name, ", which is unchanged:", problems});

  c10::AutoGradMode no_grad(false);
  for (const auto &[own, given] : copies)
    try_conversion(own, given);
  for (auto &[own, given] : copies) {
    if (own.dim() != given.dim())
      given = given.select(0, 0);
    // libtorch refuses a copy between views that partly overlap.
    if (given.has_storage() && given.is_alias_of(own))
      given = given.clone();
  }
  for (const auto &[own, given] : copies)
    if (own.is_meta() && !given.is_meta())
      runtime::fill_meta_tensor(own, given, is_ours);
    else
      copy_values(own.detach(), given);
  return {std::move(missing), std::move(unexpected)};
}

} // namespace

State module_state_dict(const Module &self) {
  State state;
  list_state(*self, "", state);
  for (auto &entry : state)
    entry.second = entry.second.detach();
  return state;
}

std::tuple<Keys, Keys> module_load_state_dict(const Module &self, const State &state, bool strict) {
  return load_state(self, state, strict, false);
}

void module_load(const Module &self, const std::string &path) {
  load_state(self, read_state(path), true, true);
}

std::tuple<Keys, Keys> module_load_pretrained(const Module &self, const std::string &path,
                                              bool strict, const std::string &strip_prefix,
                                              const std::string &add_prefix) {
  State state = read_state(path);
  std::unordered_set<std::string> keys;
  bool has_stripped = strip_prefix.empty();
  for (auto &entry : state) {
    std::string &key = entry.first;
    if (key.compare(0, strip_prefix.size(), strip_prefix) == 0) {
      key.erase(0, strip_prefix.size());
      has_stripped = true;
    }
    if (!keys.insert(key.insert(0, add_prefix)).second)
      reject({path, " has two keys that would both become '", key, "'"});
  }
  if (!has_stripped)
    reject({"no key in ", path, " starts with '", strip_prefix, "'"});
  return load_state(self, std::move(state), strict, true);
}

void module_save(const Module &self, const std::string &path) {
  auto *save = ending_of(path) == ".safetensors" ? save_as_safetensors : save_as_checkpoint;
  save(path, module_state_dict(self));
}

} // namespace atb::nn
