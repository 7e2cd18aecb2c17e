// LBFGS treats all its parameters as one vector, and keeps its state with the first of them.
#include "line_search.h"
#include "optimizer.h"

#include <ATen/core/IListRef.h>
#include <ATen/ops/cat.h>

namespace atb::optim {
namespace {

Real to_real(const IValue &value) {
  return value.isTensor() ? Real(value.toTensor()) : Real(to_number(value, "a number of LBFGS"));
}

// One step. It works on copies, since the closure runs with the optimiser unlocked.
class Descent {
public:
  Descent(const Group &group, const LossClosure &closure)
      : options_(group.options), params_(group.params), state_(group.states[0]), closure_(closure) {
    for (const char *count : {"func_evals", "n_iter"})
      if (!state_.find(count))
        state_.set(count, 0);
  }

  const Record &state() const { return state_; }

  Tensor run() {
    Tensor first_loss = measure(here_);
    int64_t limit = options_.at("max_iter").toInt();
    double tolerance = options_.number("tolerance_change");
    for (int64_t iteration = 1; iteration <= limit && !is_stationary(); iteration++) {
      Tensor direction = choose_direction();
      double old_loss = here_.loss;
      here_.slope = here_.gradient.dot(direction);
      if (here_.slope > -tolerance)
        break;
      Real distance = advance(direction, iteration == limit);
      if (evaluations_ >= options_.at("max_eval").toInt() ||
          Real(distance.times(direction).abs().max()) <= tolerance ||
          std::abs(here_.loss - old_loss) < tolerance)
        break;
    }
    state_.set("func_evals", state_.at("func_evals").toInt() + evaluations_);
    return first_loss;
  }

private:
  bool is_stationary() const {
    return Real(here_.gradient.abs().max()) <= options_.number("tolerance_grad");
  }

  Tensor measure(Probe &probe) {
    Tensor loss = evaluate(closure_);
    evaluations_++;
    require(loss.numel() == 1, "the closure's loss", "one number", loss);
    ClaimKeys gradients;
    for (const Tensor &param : params_)
      gradients.add_gradient(param);
    WriteClaim alone(std::move(gradients));
    std::vector<Tensor> pieces;
    for (const Tensor &param : params_) {
      Tensor grad = gradient_of(param);
      grad = grad.defined() ? grad.to_dense() : param.new_zeros(param.sizes());
      pieces.push_back(real_view(grad).reshape(-1));
    }
    probe.loss = loss.item().toDouble();
    probe.gradient = at::cat(pieces);
    if (options_.flag("maximize")) {
      probe.loss = -probe.loss;
      probe.gradient.neg_();
    }
    return loss;
  }

  ClaimKeys value_keys() const {
    ClaimKeys keys;
    for (const Tensor &param : params_)
      keys.add_values(*param.unsafeGetTensorImpl());
    return keys;
  }

  void move_by(const Real &distance, const Tensor &direction) const {
    WriteClaim alone(value_keys());
    int64_t offset = 0;
    for (const Tensor &param : params_) {
      Tensor real = real_view(param);
      real.add_(direction.narrow(0, offset, real.numel()).view_as(real), distance.value());
      offset += real.numel();
    }
  }

  std::vector<IValue> history(Name name) const { return to_items(state_.at(name), name).vec(); }

  void append(Name name, const Tensor &item) {
    std::vector<IValue> items = history(name);
    if (static_cast<int64_t>(items.size()) >= options_.at("history_size").toInt())
      items.erase(items.begin());
    items.emplace_back(item);
    state_.set(name, list_of(items));
  }

  // A step that showed no curvature is left out, since it would spoil the estimate.
  void remember_last_step() {
    Tensor turn = here_.gradient.sub(state_.at("prev_flat_grad").toTensor());
    Tensor step = to_real(state_.at("t")).times(state_.at("d").toTensor());
    Tensor curvature = turn.dot(step);
    if (!(Real(curvature) > 1e-10))
      return;
    append("old_dirs", turn);
    append("old_stps", step);
    append("ro", curvature.reciprocal());
    state_.set("H_diag", curvature.div(turn.dot(turn)));
  }

  // The two-loop recursion, which multiplies by the estimate of the inverse Hessian.
  Tensor precondition(Tensor vector) const {
    std::vector<IValue> turns = history("old_dirs"), steps = history("old_stps");
    std::vector<IValue> scales = history("ro");
    std::vector<Tensor> weights(turns.size());
    for (size_t i = turns.size(); i-- > 0;) {
      weights[i] = steps[i].toTensor().dot(vector).mul(scales[i].toTensor());
      vector.add_(turns[i].toTensor(), -weights[i].item().toDouble());
    }
    vector = to_real(state_.at("H_diag")).times(vector);
    for (size_t i = 0; i < turns.size(); i++) {
      Tensor back = turns[i].toTensor().dot(vector).mul(scales[i].toTensor());
      vector.add_(steps[i].toTensor(), weights[i].sub(back).item());
    }
    return vector;
  }

  Tensor choose_direction() {
    int64_t done = state_.at("n_iter").toInt();
    Tensor direction = here_.gradient.neg();
    Real distance = options_.number("lr");
    if (done == 0) {
      for (const char *name : {"old_dirs", "old_stps", "ro"})
        state_.set(name, list_of({}));
      state_.set("H_diag", 1);
      distance = std::min(Real(1), 1 / Real(here_.gradient.abs().sum())) * distance;
    } else {
      remember_last_step();
      direction = precondition(direction);
    }
    state_.set("n_iter", done + 1).set("d", direction).set("t", distance.to_ivalue());
    state_.set("prev_flat_grad", here_.gradient).set("prev_loss", here_.loss);
    return direction;
  }

  // Moves the parameters, and returns how far.
  Real advance(const Tensor &direction, bool is_last) {
    Real distance = to_real(state_.at("t"));
    if (options_.at("line_search_fn").isNone()) {
      move_by(distance, direction);
      if (!is_last)
        measure(here_);
      return distance;
    }
    std::vector<Tensor> origin;
    origin.reserve(params_.size());
    for (const Tensor &param : params_)
      origin.push_back(param.clone());
    auto go_back = [&] {
      WriteClaim alone(value_keys());
      for (size_t i = 0; i < params_.size(); i++)
        params_[i].copy_(origin[i]);
    };
    auto probe = [&](const Real &to) {
      Probe found;
      found.distance = to;
      move_by(to, direction);
      try {
        measure(found);
      } catch (...) {
        go_back();
        throw;
      }
      go_back();
      found.slope = found.gradient.dot(direction);
      return found;
    };
    here_.distance = 0;
    int64_t budget = options_.at("max_eval").toInt() - evaluations_;
    here_ = search_line(probe, here_, distance, direction, budget);
    state_.set("t", here_.distance.to_ivalue());
    move_by(here_.distance, direction);
    return here_.distance;
  }

  Record options_;
  std::vector<Tensor> params_;
  Record state_;
  const LossClosure &closure_;
  Probe here_;
  int64_t evaluations_ = 0;
};

} // namespace

Tensor step_lbfgs(OptimizerImpl &optimizer, const LossClosure &closure) {
  Untracked untracked;
  Lock lock(optimizer.mutex);
  Descent descent(optimizer.groups[0], closure);
  std::vector<Tensor> params = optimizer.groups[0].params;
  lock.unlock();
  claim_reads_of(params);
  Tensor loss = descent.run();
  lock.lock();
  optimizer.groups[0].states[0] = descent.state();
  return loss;
}

Record load_lbfgs_state(const Record &saved, const Group &group) {
  Record loaded;
  for (const char *name : {"func_evals", "n_iter"})
    loaded.set(name, check_option(Rule::Count, name, saved.at(name)));
  if (loaded.at("n_iter").toInt() == 0)
    return loaded;

  int64_t length = 0;
  Tensor like = real_view(group.params[0]);
  at::ScalarType dtype = like.scalar_type();
  for (const Tensor &param : group.params) {
    length += real_view(param).numel();
    dtype = c10::promoteTypes(dtype, real_view(param).scalar_type());
  }
  auto copy = [&](Name name, const IValue &value, at::IntArrayRef shape) -> IValue {
    require(value.isTensor() && value.toTensor().sizes() == shape, name,
            c10::str("a tensor of shape ", shape), value);
    return value.toTensor().to(like.device(), dtype, false, true);
  };
  for (const char *name : {"d", "prev_flat_grad"})
    loaded.set(name, copy(name, saved.at(name), length));
  for (const char *name : {"t", "H_diag", "prev_loss"})
    loaded.set(name, saved.at(name).isTensor() ? copy(name, saved.at(name), {})
                                               : IValue(saved.number(name)));
  for (Name name : {"old_dirs", "old_stps", "ro"}) {
    std::vector<IValue> items = to_items(saved.at(name), name).vec();
    require(items.size() == to_items(saved.at("ro"), "ro").size(), name, "as long as ro",
            saved.at(name));
    for (IValue &item : items)
      item = name == "ro" ? copy(name, item, {}) : copy(name, item, length);
    loaded.set(name, list_of(items));
  }
  return loaded;
}

} // namespace atb::optim
