// The functions of the namespace nn, as libtorch-decls/runtime/nn*.yaml declares them.
#pragma once

#include "../../functions/custom_gradients.h"

#include <memory>
#include <string>
#include <tuple>
#include <vector>

namespace atb::nn {

class Layer;
using Module = std::shared_ptr<Layer>;

// What a module's builder gets. It does not keep the module alive, so the module's forward may.
struct OwnModule {
  const void *get() const { return address; }

  std::weak_ptr<Layer> layer;
  const void *address;
};

} // namespace atb::nn

namespace atb {

template <> inline constexpr const char *kObjectName<nn::Module> = "a module";
template <>
inline constexpr const char *kObjectName<nn::OwnModule> =
    "the module that define_module gave its builder";

// Takes either kind of handle.
const nn::Module &read(Call &call, const atb_value &value, As<nn::Module>);

} // namespace atb

namespace atb::nn {

template <class T> using Named = std::vector<std::tuple<std::string, T>>;
using MaybeTensor = Optional<at::Tensor>;
using TwoTensors = std::tuple<at::Tensor, at::Tensor>;
using Keys = std::vector<std::string>;

// construct.cpp: every class, chosen by the name of the call.
Module construct_layer(Call &call);
// And every as_NAME, which checks that its layer has the method forward_NAME.
Module cast_layer(Call &call);
Module as_module(const Module &layer);

// host_code.cpp
using ModuleBuilder = Callback<void(OwnModule)>;
using ModuleForward = Callback<at::Tensor(at::Tensor)>;
using ForwardPreHook = Callback<MaybeTensor(Module, at::Tensor)>;
using ForwardHook = Callback<MaybeTensor(Module, at::Tensor, at::Tensor)>;
Module define_module(const std::string &name, const ModuleBuilder &build);
void module_set_forward(const OwnModule &self, const ModuleForward &forward);
Hook module_register_forward_pre_hook(const Module &self, const ForwardPreHook &hook);
Hook module_register_forward_hook(const Module &self, const ForwardHook &hook);

// given_parameters.cpp
void module_with_parameters(const Module &self, at::TensorList parameters,
                            const runtime::Block &block, const Optional<Keys> &names);
at::Tensor module_functional_call(const Module &self, at::TensorList parameters,
                                  const at::Tensor &input, const Optional<Keys> &names);

// parametrizations.cpp
Module weight_norm(const Module &layer, const std::string &name, Optional<int64_t> dim);
Module spectral_norm(const Module &layer, const std::string &name, int64_t n_power_iterations,
                     double eps, Optional<int64_t> dim);
void remove_parametrizations(const Module &layer, const std::string &name);

// members.cpp
Module new_module(const std::string &name);
Module module_add(const Module &self, const std::string &name, const Module &child);
Module module_append(const Module &self, const Module &child);
void module_add_tensor(const Module &self, const std::string &name, const at::Tensor &tensor);
at::Tensor module_add_parameter(const Module &self, const std::string &name,
                                const at::Tensor &tensor, bool requires_grad);
at::Tensor module_add_buffer(const Module &self, const std::string &name, const at::Tensor &tensor,
                             bool persistent);
Module module_set_child(const Module &self, const std::string &name, const Module &child);
at::Tensor module_set_parameter(const Module &self, const std::string &name,
                                const at::Tensor &tensor, bool requires_grad);
void module_set_buffer(const Module &self, const std::string &name, const at::Tensor &tensor);
void module_tie(const Module &self, const std::string &name, const std::string &source);
std::string module_class_name(const Module &self);
Module module_child(const Module &self, const std::string &name);
Module module_child_at(const Module &self, int64_t index);
int64_t module_child_count(const Module &self);
at::Tensor module_parameter(const Module &self, const std::string &name);
at::Tensor module_buffer(const Module &self, const std::string &name);

// walks.cpp
std::vector<at::Tensor> module_parameters(const Module &self, bool recurse);
Named<at::Tensor> module_named_parameters(const Module &self, bool recurse);
std::vector<at::Tensor> module_buffers(const Module &self, bool recurse);
Named<at::Tensor> module_named_buffers(const Module &self, bool recurse);
std::vector<Module> module_children(const Module &self);
Named<Module> module_named_children(const Module &self);
Named<Module> module_named_modules(const Module &self);
bool module_training(const Module &self);
void module_train(const Module &self, bool mode);
void module_eval(const Module &self);
void module_freeze(const Module &self);
void module_unfreeze(const Module &self);
void module_zero_grad(const Module &self, bool set_to_none);
void module_to_device(const Module &self, c10::Device device);
void module_to_dtype(const Module &self, at::ScalarType dtype);
Module module_deep_copy(const Module &self);

// tree.cpp. It rises whenever any module gains a member, or has one replaced.
uint64_t count_edits();

// text.cpp
std::string module_to_text(const Module &self);

// state.cpp
Dict<std::string, at::Tensor> module_state_dict(const Module &self);
std::tuple<Keys, Keys>
module_load_state_dict(const Module &self, const Dict<std::string, at::Tensor> &state, bool strict);
void module_load(const Module &self, const std::string &path);
std::tuple<Keys, Keys> module_load_pretrained(const Module &self, const std::string &path,
                                              bool strict, const std::string &strip_prefix,
                                              const std::string &add_prefix);
void module_save(const Module &self, const std::string &path);

// Each is in the file of the layers that it runs.
at::Tensor module_forward(const Module &self, const at::Tensor &input);
at::Tensor module_forward_pair(const Module &self, const at::Tensor &input1,
                               const at::Tensor &input2);
at::Tensor module_forward_loss(const Module &self, const at::Tensor &input,
                               const at::Tensor &target);
at::Tensor module_forward_pair_loss(const Module &self, const at::Tensor &input1,
                                    const at::Tensor &input2, const at::Tensor &target);
at::Tensor module_forward_triplet(const Module &self, const at::Tensor &anchor,
                                  const at::Tensor &positive, const at::Tensor &negative);
at::Tensor module_forward_gaussian(const Module &self, const at::Tensor &input,
                                   const at::Tensor &target, const at::Tensor &variance);
at::Tensor module_forward_ctc(const Module &self, const at::Tensor &log_probs,
                              const at::Tensor &targets, const at::Tensor &input_lengths,
                              const at::Tensor &target_lengths);
TwoTensors module_forward_rnn(const Module &self, const at::Tensor &input,
                              const MaybeTensor &hidden, at::OptionalIntArrayRef lengths);
std::tuple<at::Tensor, at::Tensor, at::Tensor>
module_forward_lstm(const Module &self, const at::Tensor &input, const MaybeTensor &hidden,
                    const MaybeTensor &cell, at::OptionalIntArrayRef lengths);
at::Tensor module_forward_cell(const Module &self, const at::Tensor &input,
                               const MaybeTensor &hidden);
TwoTensors module_forward_lstm_cell(const Module &self, const at::Tensor &input,
                                    const MaybeTensor &hidden, const MaybeTensor &cell);
std::tuple<at::Tensor, MaybeTensor>
module_forward_attention(const Module &self, const at::Tensor &query, const at::Tensor &key,
                         const at::Tensor &value, const MaybeTensor &key_padding_mask,
                         bool need_weights, const MaybeTensor &attn_mask, bool average_attn_weights,
                         bool is_causal);
at::Tensor module_forward_encoder(const Module &self, const at::Tensor &src,
                                  const MaybeTensor &mask, const MaybeTensor &src_key_padding_mask,
                                  Optional<bool> is_causal);
at::Tensor module_forward_decoder(const Module &self, const at::Tensor &tgt,
                                  const at::Tensor &memory, const MaybeTensor &tgt_mask,
                                  const MaybeTensor &memory_mask,
                                  const MaybeTensor &tgt_key_padding_mask,
                                  const MaybeTensor &memory_key_padding_mask,
                                  Optional<bool> tgt_is_causal, bool memory_is_causal);
at::Tensor module_forward_transformer(const Module &self, const at::Tensor &src,
                                      const at::Tensor &tgt, const MaybeTensor &src_mask,
                                      const MaybeTensor &tgt_mask, const MaybeTensor &memory_mask,
                                      const MaybeTensor &src_key_padding_mask,
                                      const MaybeTensor &tgt_key_padding_mask,
                                      const MaybeTensor &memory_key_padding_mask,
                                      Optional<bool> src_is_causal, Optional<bool> tgt_is_causal,
                                      bool memory_is_causal);
at::Tensor module_forward_bags(const Module &self, const at::Tensor &input,
                               const MaybeTensor &offsets, const MaybeTensor &per_sample_weights);
TwoTensors module_forward_with_indices(const Module &self, const at::Tensor &input);
at::Tensor module_forward_unpool(const Module &self, const at::Tensor &input,
                                 const at::Tensor &indices, at::OptionalIntArrayRef output_size);
at::Tensor module_forward_to_size(const Module &self, const at::Tensor &input,
                                  at::IntArrayRef output_size);
TwoTensors module_forward_adaptive(const Module &self, const at::Tensor &input,
                                   const at::Tensor &target);
at::Tensor module_log_prob(const Module &self, const at::Tensor &input);
at::Tensor module_predict(const Module &self, const at::Tensor &input);
at::Tensor causal_mask(int64_t size, Optional<c10::Device> device, Optional<at::ScalarType> dtype);

// init.cpp
using MaybeGenerator = Optional<at::Generator>;
double init_calculate_gain(const std::string &nonlinearity, Optional<double> param);
void init_uniform(const at::Tensor &tensor, double a, double b, const MaybeGenerator &generator);
void init_normal(const at::Tensor &tensor, double mean, double std,
                 const MaybeGenerator &generator);
void init_trunc_normal(const at::Tensor &tensor, double mean, double std, double a, double b,
                       const MaybeGenerator &generator);
void init_constant(const at::Tensor &tensor, double val);
void init_ones(const at::Tensor &tensor);
void init_zeros(const at::Tensor &tensor);
void init_eye(const at::Tensor &tensor);
void init_dirac(const at::Tensor &tensor, int64_t groups);
void init_xavier_uniform(const at::Tensor &tensor, double gain, const MaybeGenerator &generator);
void init_xavier_normal(const at::Tensor &tensor, double gain, const MaybeGenerator &generator);
void init_kaiming_uniform(const at::Tensor &tensor, double a, const std::string &mode,
                          const std::string &nonlinearity, const MaybeGenerator &generator);
void init_kaiming_normal(const at::Tensor &tensor, double a, const std::string &mode,
                         const std::string &nonlinearity, const MaybeGenerator &generator);
void init_orthogonal(const at::Tensor &tensor, double gain, const MaybeGenerator &generator);
void init_sparse(const at::Tensor &tensor, double sparsity, double std,
                 const MaybeGenerator &generator);

// clipping.cpp
at::Tensor clip_grad_norm(at::TensorList parameters, double max_norm, double norm_type,
                          bool error_if_nonfinite);
void clip_grad_value(at::TensorList parameters, double clip_value);

} // namespace atb::nn
