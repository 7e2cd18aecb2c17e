// From a class's name and arguments to a module.
#include "../../functions/helpers.h"
#include "layer.h"

#include <cstring>

namespace atb::nn {
namespace {

bool is_called(std::string_view pattern, std::string_view name, int64_t &dims) {
  if (pattern.size() != name.size())
    return false;
  dims = 0;
  for (size_t i = 0; i < name.size(); i++)
    if (pattern[i] == '#' && name[i] >= '1' && name[i] <= '3')
      dims = name[i] - '0';
    else if (pattern[i] != name[i])
      return false;
  return true;
}

} // namespace

const Class &class_called(std::string_view name, int64_t &dims) {
  for (auto *family : {activation_classes, adaptive_classes, attention_classes, container_classes,
                       convolution_classes, dropout_classes, embedding_classes, linear_classes,
                       loss_classes, norm_classes, pooling_classes, recurrent_classes,
                       shape_classes, transformer_classes, upsampling_classes})
    for (const Class &kind : family())
      if (is_called(kind.name, name, dims))
        return kind;
  fail(ATB_KIND_NOT_IMPLEMENTED,
       format_text({"the class ", name, " is declared, but has no row in a table"}));
}

Tensor ClassArguments::tensor(const char *name) const {
  if (!call || !call->has(name))
    return {};
  Any given = call->named(name);
  // Detached, so that moving the layer leaves the caller's tensor as it is.
  return is_none(given.value) ? Tensor() : as<Tensor>(given).detach();
}

Module ClassArguments::module(const char *name) const {
  if (!call)
    return {};
  Any given = call->named(name);
  return is_none(given.value) ? Module() : as<Module>(given);
}

Module make_layer(std::string_view name, const Settings &settings, const ClassArguments &given) {
  int64_t dims = 0;
  const Class &kind = class_called(name, dims);
  return make_layer(kind, name, dims, settings, given);
}

Module make_layer(const Class &kind, std::string_view name, int64_t dims, const Settings &settings,
                  const ClassArguments &given) {
  auto layer = std::make_shared<Layer>(kind, name);
  static_cast<Settings &>(*layer) = settings;
  layer->dims = dims;
  if (kind.build)
    kind.build(*layer, given);
  layer->summary = summarise(*layer);
  return layer;
}

Module make_linear(int64_t in, int64_t out, bool bias, const ClassArguments &given) {
  Settings settings;
  settings.set_integer("in_features", in).set_integer("out_features", out).set_flag("bias", bias);
  return make_layer("Linear", settings, {given.options});
}

Module construct_layer(Call &call) {
  Settings settings;
  settings.read_all(call);
  ClassArguments given{{}, &call};
  if (call.has("device")) {
    if (auto device = as<Optional<c10::Device>>(call.named("device")))
      given.options = given.options.device(runtime::resolve_device(*device));
    given.options = given.options.dtype(as<Optional<at::ScalarType>>(call.named("dtype")));
  }
  return make_layer(call.function().name + strlen("nn."), settings, given);
}

Module cast_layer(Call &call) {
  Module layer = as<Module>(call.named("layer"));
  require_method(*layer, format_text({"forward_", call.function().name + strlen("nn.as_")}));
  return layer;
}

Module as_module(const Module &layer) {
  return layer;
}

Module new_module(const std::string &name) {
  static const Class kPlain{"Module"};
  return std::make_shared<Layer>(kPlain, name);
}

} // namespace atb::nn
