#include "replica.h"

#include "../../functions/backward.h"

#include <c10/core/GradMode.h>
#include <c10/util/hash.h>
#include <torch/csrc/autograd/function_hook.h>
#include <torch/csrc/autograd/variable.h>

#include <unordered_set>

namespace atb::dist {
namespace {

// Names are left out, since a program in another language may choose others.
std::string describe(const char *role, at::TensorList tensors) {
  std::string text;
  for (const Tensor &tensor : tensors) {
    if (tensor.layout() != at::kStrided)
      fail(ATB_KIND_VALUE, c10::str("the module has a ", role, " that is not dense"));
    text += c10::str(tensor.requires_grad() ? "a trainable " : "a fixed ", role, " of ",
                     tensor.scalar_type(), " ", tensor.sizes(), "\n");
  }
  return text;
}

// The buckets must stay usable whatever modes the caller has.
struct Untracked {
  c10::InferenceMode not_inference{false};
  c10::AutoGradMode no_grad{false};
};

struct AllReplicas {
  std::mutex &mutex = new_process_mutex(); // also guards each Watcher
  std::vector<std::weak_ptr<Replica>> list;

  static AllReplicas &get() {
    static AllReplicas &all = *new AllReplicas;
    return all;
  }

  std::vector<std::shared_ptr<Replica>> alive() {
    std::vector<std::shared_ptr<Replica>> found;
    std::lock_guard lock(mutex);
    for (const auto &each : list)
      if (auto replica = each.lock())
        found.push_back(std::move(replica));
    list.assign(found.begin(), found.end());
    return found;
  }
};

// A parameter has room for one such hook, and may be in several modules.
struct Watcher : torch::autograd::PostAccumulateGradHook {
  void operator()(const Tensor &param) override {
    std::unique_lock lock(AllReplicas::get().mutex);
    c10::SmallVector<std::shared_ptr<Replica>, 2> told(replicas.begin(), replicas.end());
    lock.unlock();
    for (const auto &replica : told)
      replica->note_gradient(param);
  }

  std::vector<std::shared_ptr<Replica>> replicas;
};

Watcher &watcher_of(const Tensor &param) {
  auto &hook = torch::autograd::impl::post_acc_grad_hooks(param);
  if (!dynamic_cast<Watcher *>(hook.get()))
    torch::autograd::impl::set_post_acc_grad_hooks(param, std::make_unique<Watcher>());
  return static_cast<Watcher &>(*torch::autograd::impl::post_acc_grad_hooks(param));
}

} // namespace

std::shared_ptr<Replica> Replica::make(ProcessGroup group, const nn::Module &module,
                                       ReplicaOptions options) {
  auto self = std::make_shared<Replica>(std::move(group), module, options);
  self->is_retired_ = true; // unless all of this succeeds
  self->follow_module();
  Untracked untracked;
  Pass pass = self->list_tensors();
  self->agree(pass);
  pass.newcomers.insert(pass.newcomers.end(), pass.buffers.begin(), pass.buffers.end());
  Replication(self->group_, std::move(pass.newcomers), true).finish();

  AllReplicas &all = AllReplicas::get();
  for (const auto &other : all.alive())
    if (other->module_.lock() == module)
      other->is_retired_ = true;
  self->is_retired_ = false;
  std::lock_guard lock(all.mutex);
  all.list.push_back(self);
  runtime::before_backward = follow_all_modules;
  return self;
}

void Replica::follow_all_modules() {
  for (const auto &replica : AllReplicas::get().alive())
    if (replica->is_active() && replica->edits_followed_ != nn::count_edits()) {
      ClaimsSetAside no_claims; // so that this pass does not hold up another module's step
      replica->follow_module();
      drop_read_claims(this_thread().claimant);
    }
}

// A frozen parameter is watched too, since it may be unfrozen at any time.
void Replica::follow_module() {
  uint64_t edits = nn::count_edits();
  nn::Module module = module_.lock();
  if (!module)
    return;
  Members members;
  std::vector<std::shared_ptr<Replica>> retired; // they are freed after the mutex
  for (const auto &[name, param] : nn::module_named_parameters(module, true)) {
    members.params.emplace_back(name, param.getIntrusivePtr());
    std::lock_guard lock(AllReplicas::get().mutex);
    auto &replicas = watcher_of(param).replicas;
    auto gone = std::stable_partition(replicas.begin(), replicas.end(), [&](const auto &each) {
      return each.get() != this && !each->is_retired_;
    });
    std::move(gone, replicas.end(), std::back_inserter(retired));
    replicas.erase(gone, replicas.end());
    replicas.push_back(shared_from_this());
  }
  if (options_.shares_buffers)
    for (const Tensor &buffer : nn::module_buffers(module, true))
      members.buffers.emplace_back(buffer.getIntrusivePtr());
  std::lock_guard lock(members_mutex_);
  members_ = std::move(members);
  edits_followed_ = edits;
}

Replica::Pass Replica::list_tensors() {
  Pass pass;
  std::lock_guard lock(members_mutex_);
  for (const auto &[name, weak] : members_.params)
    if (Tensor param(weak.lock()); param.defined()) {
      pass.params.push_back(param);
      if (param.requires_grad()) {
        pass.names.push_back(name);
        pass.trained.push_back(param);
      }
    }
  for (const WeakTensor &weak : members_.buffers)
    if (Tensor buffer(weak.lock()); buffer.defined())
      pass.buffers.push_back(buffer);
  return pass;
}

bool Replica::is_as_agreed(const Pass &pass) const {
  return std::equal(agreed_.begin(), agreed_.end(), pass.params.begin(), pass.params.end(),
                    [](const Agreed &agreed, const Tensor &param) {
                      return agreed.param._unsafe_get_target() == param.unsafeGetTensorImpl() &&
                             agreed.is_trained == param.requires_grad() &&
                             agreed.dtype == param.dtype() && agreed.device == param.device();
                    });
}

// Checks that the ranks have the same module, and lays the buckets out for it.
void Replica::agree(Pass &pass) {
  if (pass.trained.empty())
    fail(ATB_KIND_VALUE, "the module has no parameter that needs a gradient");
  agreement_ = check_same_module(
      group_, pass.trained,
      c10::str("buckets of ", options_.limits.later, " bytes\nfind_unused_parameters ",
               options_.finds_unused ? "on\n" : "off\n", describe("parameter", pass.params),
               describe("buffer", pass.buffers)));
  std::unordered_set<const void *> known;
  for (const Agreed &agreed : agreed_)
    known.insert(agreed.param._unsafe_get_target());
  agreed_.clear();
  places_.clear();
  for (const Tensor &param : pass.params) {
    if (!known.count(param.unsafeGetTensorImpl()))
      pass.newcomers.push_back(param);
    if (param.requires_grad())
      places_.emplace(param.unsafeGetTensorImpl(), places_.size());
    agreed_.push_back({WeakTensor(param.getIntrusivePtr()), param.requires_grad(), param.dtype(),
                       param.device()});
  }
  reducer_.emplace(group_, pass.trained, options_.limits, options_.finds_unused);
}

// Python settles the layout and sends the buffers as the forward pass begins. We are not called
// until it has ended, but nothing else has gone on the wire in between.
void Replica::begin(bool exchanges) {
  if (pass_)
    fail(ATB_KIND_RUNTIME, "another backward pass of this module is under way");
  if (is_broken_)
    fail(ATB_KIND_RUNTIME, "an earlier backward pass failed, so the ranks are out of step. "
                           "Restart the job from a checkpoint");
  Untracked untracked;
  passes_++;
  try {
    Pass &pass = *(pass_ = list_tensors());
    if (!is_as_agreed(pass))
      agree(pass);
    reducer_->settle_layout(pass.trained);
    bool sends_buffers = std::exchange(has_exchanged_, exchanges) && !pass.buffers.empty();
    size_t form = c10::get_hash(agreement_, exchanges);
    for (size_t i = 0; sends_buffers && i < pass.buffers.size(); i++)
      form = c10::get_hash(form, pass.buffers[i].nbytes());
    if (exchanges || sends_buffers)
      pass.announcement = announce(group_, static_cast<int>(form % INT32_MAX));
    if (sends_buffers)
      pass.buffers_on_their_way.emplace(group_, pass.buffers, false);
    reducer_->begin(pass.trained, exchanges);
  } catch (...) {
    abandon();
    throw;
  }
}

// A parameter that was added since the last pass gets rank 0's values only now, since the graph
// has held its own.
void Replica::finish() {
  Untracked untracked;
  Optional<size_t> unused;
  try {
    if (pass_->announcement)
      pass_->announcement->wait();
    if (pass_->buffers_on_their_way)
      pass_->buffers_on_their_way->finish();
    unused = reducer_->finish();
    Replication(group_, std::move(pass_->newcomers), true).finish();
  } catch (...) {
    abandon();
    throw;
  }
  std::string name = unused ? pass_->names[*unused] : "";
  pass_.reset();
  if (unused)
    fail(ATB_KIND_RUNTIME,
         "the parameter " + name + " got no gradient. Freeze it, or set find_unused_parameters");
}

void Replica::abandon() {
  is_broken_ = true;
  reducer_->abandon();
  pass_.reset();
}

void Replica::step(bool exchanges, c10::function_ref<void()> compute) {
  if (is_retired_)
    fail(ATB_KIND_RUNTIME, "the module has been made data-parallel again, by a later call");
  follow_all_modules();
  std::unique_lock lock(mutex_);
  begin(exchanges);
  lock.unlock();
  try {
    compute();
  } catch (...) {
    lock.lock();
    abandon();
    throw;
  }
  lock.lock();
  finish();
}

void Replica::note_gradient(const Tensor &param) {
  if (!is_active())
    return;
  std::lock_guard lock(mutex_);
  if (!pass_) {
    std::vector<Tensor> own = list_tensors().trained; // it may have been replaced since
    if (std::none_of(own.begin(), own.end(),
                     [&](const Tensor &each) { return each.is_same(param); }))
      return;
    begin(true);
    // If the pass fails, this is dropped with no call.
    std::shared_ptr<Replica> ending(this, [self = shared_from_this(), pass = passes_](Replica *) {
      std::lock_guard again(self->mutex_);
      if (self->pass_ && self->passes_ == pass)
        self->abandon();
    });
    runtime::at_end_of_backward([ending] {
      std::lock_guard again(ending->mutex_);
      ending->finish();
    });
  }
  // The gradients of tensors on the CPU come on the thread that called backward.
  if (param.is_cpu() && (pass_->thread = pass_->thread.value_or(std::this_thread::get_id())) !=
                            std::this_thread::get_id())
    fail(ATB_KIND_RUNTIME, "another backward pass of this module is under way");
  if (auto place = places_.find(param.unsafeGetTensorImpl()); place != places_.end()) {
    Untracked untracked;
    reducer_->note_gradient(place->second);
  }
}

void Replica::note_all_gradients() {
  Untracked untracked;
  std::lock_guard lock(mutex_);
  for (size_t i = pass_->trained.size(); i-- > 0;)
    reducer_->note_gradient(i);
}

} // namespace atb::dist
