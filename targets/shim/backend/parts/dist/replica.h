// Ties a Reducer to a module and to autograd, so that any backward pass that reaches the module's
// parameters averages their gradients.
//
// The parameters own their replica, and it refers to them weakly. So it lasts as long as the model
// does, whatever the program does with its DataParallel.
#pragma once

#include "reducer.h"

#include <thread>

namespace atb::dist {

struct ReplicaOptions {
  Limits limits;
  bool shares_buffers, finds_unused;
};

class Replica : public std::enable_shared_from_this<Replica> {
public:
  // Gives the ranks the state of rank 0. An earlier replica of the module stops averaging.
  static std::shared_ptr<Replica> make(ProcessGroup group, const nn::Module &module,
                                       ReplicaOptions options);

  // Runs `compute`, which leaves gradients, and averages them if it `exchanges`.
  void step(bool exchanges, c10::function_ref<void()> compute);

  void note_gradient(const Tensor &param);
  void note_all_gradients();

  Replica(ProcessGroup group, const nn::Module &module, ReplicaOptions options)
      : group_(std::move(group)), module_(module), options_(options) {}

private:
  using WeakTensor = c10::weak_intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;

  struct Members {
    std::vector<std::pair<std::string, WeakTensor>> params;
    std::vector<WeakTensor> buffers;
  };

  // A parameter as the ranks last agreed on it.
  struct Agreed {
    WeakTensor param;
    bool is_trained;
    caffe2::TypeMeta dtype;
    c10::Device device;
  };

  // What a backward pass holds from its first gradient to its end.
  struct Pass {
    std::vector<std::string> names; // of the parameters that are trained
    std::vector<Tensor> params, trained, buffers, newcomers;
    Work announcement;
    Optional<Replication> buffers_on_their_way;
    Optional<std::thread::id> thread;
  };

  static void follow_all_modules();
  void follow_module();
  bool is_active() const { return !is_retired_ && !group_->has_left(); }

  // These need `mutex_`.
  Pass list_tensors();
  bool is_as_agreed(const Pass &pass) const;
  void agree(Pass &pass);
  void begin(bool exchanges);
  void finish();
  void abandon();

  const ProcessGroup group_;
  const std::weak_ptr<nn::Layer> module_;
  const ReplicaOptions options_;
  std::atomic<bool> is_retired_{false};

  std::mutex members_mutex_;
  Members members_;
  std::atomic<uint64_t> edits_followed_{0};

  std::mutex mutex_;
  std::vector<Agreed> agreed_;
  std::unordered_map<const void *, size_t> places_; // of the parameters that are trained
  Optional<Reducer> reducer_;
  Optional<Pass> pass_;
  uint64_t passes_ = 0;
  int64_t agreement_ = 0;
  bool is_broken_ = false, has_exchanged_ = true;
};

} // namespace atb::dist
