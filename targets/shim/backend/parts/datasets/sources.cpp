// The datasets that need no files.
#include "../../core/draws.h"
#include "../../functions/helpers.h"
#include "datasets.h"

#include <ATen/ops/randperm.h>

namespace atb::datasets {
namespace {

int64_t checked_index(const Items &items, int64_t index) {
  int64_t length = items.length();
  if (index < -length || index >= length)
    fail(ATB_KIND_INDEX, c10::str("the dataset has ", length, " items, and none at ", index));
  return index < 0 ? index + length : index;
}

struct Rows : Items {
  explicit Rows(at::TensorList given) : tensors(given.vec()), count(given[0].size(0)) {}

  int64_t length() const override { return count; }

  Tensors item(int64_t index) const override {
    Tensors row;
    for (const at::Tensor &tensor : tensors)
      row.push_back(tensor.select(0, index));
    return row;
  }

  Tensors gathered(at::IntArrayRef indices) const override {
    at::Tensor places = runtime::unfilled_tensor({static_cast<int64_t>(indices.size())}, at::kLong);
    std::copy(indices.begin(), indices.end(), places.data_ptr<int64_t>());
    Tensors batch;
    for (const at::Tensor &tensor : tensors)
      batch.push_back(tensor.index_select(0, places.to(tensor.device())));
    return batch;
  }

  Tensors tensors;
  int64_t count;
};

struct Computed : Items {
  Computed(int64_t count, ItemFunction function) : count(count), function(std::move(function)) {}

  int64_t length() const override { return count; }
  Tensors item(int64_t index) const override { return function(index); }

  int64_t count;
  ItemFunction function;
};

struct Chosen : Items {
  Chosen(Dataset whole, at::IntArrayRef indices) : whole(std::move(whole)), places(indices.vec()) {
    for (int64_t &place : places)
      place = checked_index(*this->whole, place);
  }

  int64_t length() const override { return static_cast<int64_t>(places.size()); }
  Tensors item(int64_t index) const override { return whole->item(places[index]); }
  bool wants_workers() const override { return whole->wants_workers(); }
  std::vector<std::string> classes() const override { return whole->classes(); }

  Tensors gathered(at::IntArrayRef indices) const override {
    std::vector<int64_t> in_whole = indices.vec();
    for (int64_t &index : in_whole)
      index = places[index];
    return whole->gathered(in_whole);
  }

  Dataset whole;
  std::vector<int64_t> places;
};

} // namespace

Dataset tensor_dataset(at::TensorList tensors) {
  if (tensors.empty())
    fail(ATB_KIND_VALUE, "a dataset needs at least one tensor");
  for (const at::Tensor &tensor : tensors)
    if (!tensor.dim() || tensor.size(0) != tensors[0].size(0))
      fail(ATB_KIND_VALUE, c10::str("the tensors need as many rows each, but have the shapes ",
                                    tensors[0].sizes(), " and ", tensor.sizes()));
  return std::make_shared<Rows>(tensors);
}

Dataset function_dataset(int64_t length, const ItemFunction &item) {
  if (length < 0)
    fail(ATB_KIND_VALUE, c10::str("length must be at least 0, but is ", length));
  return std::make_shared<Computed>(length, item);
}

Dataset subset(const Dataset &dataset, at::IntArrayRef indices) {
  return std::make_shared<Chosen>(dataset, indices);
}

std::vector<Dataset> random_split(const Dataset &dataset, at::IntArrayRef lengths,
                                  const Optional<at::Generator> &generator) {
  int64_t left = dataset->length();
  for (int64_t length : lengths)
    left = length < 0 || length > left ? -1 : left - length;
  if (left)
    fail(ATB_KIND_VALUE,
         c10::str("the lengths ", lengths, " do not add up to the dataset's ", dataset->length()));
  Drawing drawing;
  at::Tensor order = at::randperm(dataset->length(), generator, at::kLong);
  const int64_t *next = order.data_ptr<int64_t>();
  std::vector<Dataset> parts;
  for (int64_t length : lengths)
    parts.push_back(subset(dataset, at::IntArrayRef(std::exchange(next, next + length), length)));
  return parts;
}

int64_t dataset_length(const Dataset &self) {
  return self->length();
}

Tensors dataset_item(const Dataset &self, int64_t index) {
  return self->item(checked_index(*self, index));
}

std::vector<std::string> dataset_classes(const Dataset &self) {
  return self->classes();
}

} // namespace atb::datasets
