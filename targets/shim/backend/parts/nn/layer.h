// What a Module is: a row of a table of classes, its settings, and its named members.
#pragma once

#include "../../core/draws.h"
#include "../../core/recording.h"
#include "../../core/stand_ins.h"
#include "nn.h"
#include "settings.h"

#include <atomic>
#include <list>
#include <map>
#include <unordered_map>

namespace atb::nn {

using at::Tensor;

// The arguments of a constructor that are no settings. A layer's own children have no call.
struct ClassArguments {
  at::TensorOptions options;
  Call *call = nullptr;

  // Undefined and null stand for None.
  Tensor tensor(const char *name) const;
  Module module(const char *name) const;
};

using Input = Tensor &; // not the caller's own variable, so that an in-place operator can take it

struct Class {
  // A # stands for each of 1, 2 and 3, as the number of dimensions.
  const char *name;
  // The settings that it prints: `name` as name=value, `$name` as the value, `'name` with quotes,
  // and `name?x` unless the value is x, or a list of x.
  const char *printed = "";
  Tensor (*forward)(const Layer &, Input) = nullptr;
  // Checks the settings, and makes the members.
  void (*build)(Layer &, const ClassArguments &) = nullptr;
  // The method that runs it, besides forward if it has that.
  const char *method = "";
  // For the methods that take only tensors and give one.
  Tensor (*combine)(const Layer &, at::TensorList) = nullptr;
};

using Classes = at::ArrayRef<Class>;

// layers/
Classes activation_classes();
Classes adaptive_classes();
Classes attention_classes();
Classes container_classes();
Classes convolution_classes();
Classes dropout_classes();
Classes embedding_classes();
Classes linear_classes();
Classes loss_classes();
Classes norm_classes();
Classes pooling_classes();
Classes recurrent_classes();
Classes shape_classes();
Classes transformer_classes();
Classes upsampling_classes();

struct Member {
  std::string name;
  Tensor tensor;
  bool persistent = true;
};

struct Child {
  std::string name;
  Module module;
};

// The host's functions that a layer runs. A change replaces the whole.
struct HostCode {
  Optional<ModuleForward> forward;
  std::shared_ptr<const StandIns> stand_ins; // in a copy, for what `forward` has of the original
  std::map<uint64_t, ForwardPreHook> before;
  std::map<uint64_t, ForwardHook> after;
};

// A call claims a layer before it reads the members. tree.h has the claims that let it change them.
class Layer : public Settings {
public:
  Layer(const Class &kind, std::string_view name) : kind(kind), name(name) {}
  ~Layer();

  // Claims the layer and its own tensors, until the call ends.
  const Layer &claimed() const;

  // These are for a layer that is claimed, or is being built.
  // A tensor is undefined if there is none, and a parametrized one is computed once for each run.
  const Tensor &tensor(std::string_view member) const;
  MaybeTensor maybe(std::string_view member) const;
  const Child *find_child(std::string_view member) const;
  const Module &child(std::string_view member) const;
  void require_free(const std::string &member) const;
  Tensor new_parameter(std::string_view member, at::IntArrayRef shape, const ClassArguments &given);
  void keep_parameter(std::string_view member, const Tensor &parameter);
  void keep_buffer(std::string_view member, const Tensor &buffer); // unless it is undefined

  // These fail with the class's name, since a model has many layers.
  [[noreturn]] void refuse(TextParts problem) const;
  void require_dims(const Tensor &input, int64_t least, int64_t most,
                    const char *what = "the input") const;
  void require_shape(const Tensor &given, at::IntArrayRef shape, const char *what) const;
  // `wrong` holds bools. A recording gets a node that makes this check each time it runs.
  void require_none(const Tensor &wrong, TextParts problem) const;

  const Class &kind;
  std::string name;    // of the class, as it prints
  std::string summary; // the settings, as they print
  int64_t dims = 0;
  bool is_for_one_call = false; // of a function in the namespace functional
  std::atomic<bool> training{true};
  std::shared_ptr<const HostCode> host_code;
  std::vector<Member> parameters, buffers;
  std::vector<Child> children;
  std::unordered_map<std::string, size_t> places; // of each member, in its own list
  std::unordered_map<const Layer *, int> parents; // with how often each holds it
  std::atomic<uint64_t> revision{0};
};

// Held while a layer runs. An error that passes through it is told which layer that was.
class Running {
public:
  // Fails with the name of the method that the layer needs, if that is another.
  Running(Module layer, std::string_view method);
  // Also runs the hooks that come before a forward, which may replace `input`.
  Running(Module layer, std::string_view method, const Tensor &given);
  ~Running();
  Running(const Running &) = delete;
  Running &operator=(const Running &) = delete;

  // Runs the hooks that come after a forward, and returns the output or what they made of it.
  Tensor finish(Tensor output) const;

  // The dotted name and the class of the innermost layer that is running on this thread.
  static std::pair<std::string, std::string> describe_innermost();

  const Module module; // the host's code may take it out of its parent
  Tensor input;

private:
  friend class Layer;

  std::string path() const;

  const Running *outer_;
  std::shared_ptr<const HostCode> host_code_;
  mutable std::list<Member> computed_;
  int exceptions_ = std::uncaught_exceptions();
};

void require_method(const Layer &layer, std::string_view method);
Tensor combine(const Module &module, std::string_view method, at::TensorList inputs);

// construct.cpp
const Class &class_called(std::string_view name, int64_t &dims);
Module make_layer(const Class &kind, std::string_view name, int64_t dims, const Settings &settings,
                  const ClassArguments &given);
Module make_layer(std::string_view name, const Settings &settings,
                  const ClassArguments &given = {});
Module make_linear(int64_t in, int64_t out, bool bias, const ClassArguments &given);

// members.cpp. This is for a parent that is being built. An empty name stands for the next index.
void adopt(Layer &parent, const std::string &name, const Module &child);
Tensor as_parameter(const Tensor &tensor, bool requires_grad);
// A frozen parameter looks like any other tensor, so each is marked.
void mark_as_parameter(const Tensor &tensor);

// parametrizations.cpp. Undefined unless the layer has a parametrization of that name.
Tensor compute_parametrized(const Layer &layer, std::string_view member);

// walks.cpp. Each module has a tensor of its own for a buffer, so shared ones are told by their
// memory. Returns, for each buffer that shares an earlier one's, that earlier one.
using SharedBuffers = std::unordered_map<const c10::TensorImpl *, Tensor>;
SharedBuffers find_shared_buffers(const Named<Module> &modules);

// tree.cpp. For a layer whose members have been replaced.
void note_edit(Layer &layer);

// text.cpp
std::string summarise(const Layer &layer);

// init.cpp: as Linear and the convolutions start.
void init_weight_and_bias(const Layer &layer);

// layers/recurrent.cpp: lays a recurrent layer's weights out as cuDNN wants them. Others are left.
void pack_recurrent_weights(const Layer &layer);

// layers/attention.cpp: a mask of bools as one to add to the scores.
MaybeTensor additive_mask(const Layer &layer, const MaybeTensor &mask, const Tensor &like);
void warn_of_mixed_masks(const MaybeTensor &mask, const MaybeTensor &padding_mask);

// functional.cpp
Tensor normalized(const Tensor &input, double p, int64_t dim, double eps);

// The host's code may add children as this goes, so it keeps no iterator.
template <class Run> Tensor through_children(const Layer &parent, Tensor x, Run run) {
  for (size_t i = 0; i < parent.children.size(); i++) // NOLINT(modernize-loop-convert)
    x = run(parent.children[i].module, x);
  return x;
}

inline bool is_given(const MaybeTensor &tensor) {
  return tensor && tensor->defined();
}

} // namespace atb::nn
