// Modules whose forward is the host's, and the hooks around any module's.
#include "tree.h"

namespace atb::nn {
namespace {

Tensor run_own_forward(const Layer &self, Input x) {
  std::shared_ptr<const HostCode> code = self.host_code;
  if (!code || !code->forward)
    fail(ATB_KIND_TYPE,
         format_text({self.name, " has no forward, since its builder did not call set_forward"}));
  Optional<InContext> as_copy;
  if (code->stand_ins)
    as_copy.emplace(with_stand_ins(code->stand_ins));
  return (*code->forward)(x);
}

void change_host_code(Layer &layer, c10::function_ref<void(HostCode &)> change) {
  std::shared_ptr<const HostCode> old; // giving a function back calls the host, so it comes last
  LayerEdit edit(layer);
  auto code = std::make_shared<HostCode>(layer.host_code ? *layer.host_code : HostCode());
  change(*code);
  bool is_empty = !code->forward && code->before.empty() && code->after.empty();
  old = std::exchange(layer.host_code, is_empty ? nullptr : code);
}

template <class T>
Hook add_module_hook(const Module &self, std::map<uint64_t, T> HostCode::*list, const T &hook) {
  static std::atomic<uint64_t> added{0};
  uint64_t number = added++;
  change_host_code(*self, [&](HostCode &code) { (code.*list).emplace(number, hook); });
  return std::make_shared<HookState>(HookState{[weak = std::weak_ptr<Layer>(self), list, number] {
    if (Module alive = weak.lock())
      change_host_code(*alive, [&](HostCode &code) { (code.*list).erase(number); });
  }});
}

Module owner_of(const OwnModule &own) {
  Module alive = own.layer.lock();
  if (!alive)
    fail(ATB_KIND_HANDLE, "the module has been released. What its builder got does not keep it, "
                          "so keep what define_module returns");
  return alive;
}

} // namespace

Module define_module(const std::string &name, const ModuleBuilder &build) {
  static const Class kDefined{"Module", "", run_own_forward};
  auto module = std::make_shared<Layer>(kDefined, name);
  build.in_no_scope({module, module.get()});
  return module;
}

void module_set_forward(const OwnModule &self, const ModuleForward &forward) {
  change_host_code(*owner_of(self), [&](HostCode &code) { code.forward = forward; });
}

Hook module_register_forward_pre_hook(const Module &self, const ForwardPreHook &hook) {
  return add_module_hook(self, &HostCode::before, hook);
}

Hook module_register_forward_hook(const Module &self, const ForwardHook &hook) {
  return add_module_hook(self, &HostCode::after, hook);
}

} // namespace atb::nn

namespace atb {

const nn::Module &read(Call &call, const atb_value &value, As<nn::Module>) {
  Object *object = call.borrow(value, kObjectName<nn::Module>).object.get();
  if (auto *module = dynamic_cast<ObjectOf<nn::Module> *>(object))
    return module->value;
  if (auto *own = dynamic_cast<ObjectOf<nn::OwnModule> *>(object))
    return call.hold<nn::Module>(nn::owner_of(own->value));
  call.refuse_handle(value, kObjectName<nn::Module>);
}

} // namespace atb
