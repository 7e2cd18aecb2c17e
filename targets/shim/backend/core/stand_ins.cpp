#include "stand_ins.h"

namespace atb {

void StandIns::add(const at::Tensor &original, const at::Tensor &other) {
  tensors_.insert_or_assign(original.unsafeGetTensorImpl(),
                            std::pair(WeakTensor(original.getIntrusivePtr()), other));
}

void StandIns::add(const std::shared_ptr<const void> &original, Maker other) {
  objects_[original.get()] = {original, std::move(other)};
}

std::shared_ptr<const StandIns> StandIns::followed_by(const StandIns &next) const {
  auto both = std::make_shared<StandIns>(*this);
  for (auto &entry : both->tensors_)
    entry.second.second = next.in_place_of(entry.second.second);
  for (auto &entry : both->objects_)
    if (std::unique_ptr<Object> between = entry.second.second())
      if (auto found = next.objects_.find(between->identity()); found != next.objects_.end())
        entry.second.second = found->second.second;
  return both;
}

std::shared_ptr<const StandIns> StandIns::after(std::shared_ptr<const StandIns> inner,
                                                std::shared_ptr<const StandIns> outer) {
  if (!inner || !outer || inner == outer || inner == outer->inner_)
    return outer ? outer : inner;
  auto both = std::make_shared<StandIns>();
  both->inner_ = std::move(inner);
  both->outer_ = std::move(outer);
  return both;
}

const at::Tensor &StandIns::in_place_of(const at::Tensor &tensor) const {
  if (inner_)
    return outer_->in_place_of(inner_->in_place_of(tensor));
  auto found = tensors_.find(tensor.unsafeGetTensorImpl());
  return found == tensors_.end() ? tensor : found->second.second;
}

std::unique_ptr<Object> StandIns::in_place_of(const Object &object) const {
  if (inner_) {
    std::unique_ptr<Object> first = inner_->in_place_of(object);
    std::unique_ptr<Object> second = outer_->in_place_of(first ? *first : object);
    return second ? std::move(second) : std::move(first);
  }
  auto found = objects_.find(object.identity());
  return found == objects_.end() ? nullptr : found->second.second();
}

atb_handle StandIns::handle_in_place_of(const Slot &slot) const {
  if (slot.object) {
    std::unique_ptr<Object> other = in_place_of(*slot.object);
    return other ? make_handle(std::move(other), 0) : 0;
  }
  const at::Tensor &other = in_place_of(slot.tensor);
  return &other == &slot.tensor ? 0 : make_handle(at::Tensor(other), 0).handle;
}

Context with_stand_ins(std::shared_ptr<const StandIns> stand_ins) {
  Context context = current_context();
  context.stand_ins = StandIns::after(std::move(stand_ins), context.stand_ins);
  return context;
}

} // namespace atb
