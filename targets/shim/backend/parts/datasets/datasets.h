// The functions of the namespace datasets, as libtorch-decls/runtime/datasets.yaml declares them.
#pragma once

#include "../../functions/custom_gradients.h"

namespace atb::datasets {

using runtime::Tensors;

// Any thread may call these, and several at once.
class Items {
public:
  virtual ~Items() = default;
  virtual int64_t length() const = 0;
  virtual Tensors item(int64_t index) const = 0;
  // A whole batch, from a source that has no need to go item by item. Any other gives none.
  virtual Tensors gathered(at::IntArrayRef /*indices*/) const { return {}; }
  // Whether a loader should use threads unless it is told otherwise.
  virtual bool wants_workers() const { return false; }
  virtual std::vector<std::string> classes() const { return {}; }
};

struct LoaderState;
struct BatchesState;
using Dataset = std::shared_ptr<const Items>;
using Loader = std::shared_ptr<LoaderState>;
using Batches = std::shared_ptr<BatchesState>;
using ItemFunction = Callback<Tensors(int64_t)>;
using State = Dict<std::string, c10::IValue>;

// sources.cpp
Dataset tensor_dataset(at::TensorList tensors);
Dataset function_dataset(int64_t length, const ItemFunction &item);
Dataset subset(const Dataset &dataset, at::IntArrayRef indices);
std::vector<Dataset> random_split(const Dataset &dataset, at::IntArrayRef lengths,
                                  const Optional<at::Generator> &generator);
int64_t dataset_length(const Dataset &self);
Tensors dataset_item(const Dataset &self, int64_t index);
std::vector<std::string> dataset_classes(const Dataset &self);

// loader.cpp
Loader data_loader(const Dataset &dataset, int64_t batch_size, bool shuffle,
                   Optional<int64_t> num_workers, bool pin_memory, bool drop_last,
                   int64_t prefetch_factor, Optional<int64_t> seed, int64_t rank,
                   int64_t world_size, Optional<double> padding_value);
int64_t loader_length(const Loader &self);
int64_t loader_epoch(const Loader &self);
void loader_set_epoch(const Loader &self, int64_t epoch);
State loader_state_dict(const Loader &self);
void loader_load_state_dict(const Loader &self, const State &state);
Batches loader_start(const Loader &self);

// batches.cpp
Tensors batches_next(const Batches &self);
void batches_close(const Batches &self);

} // namespace atb::datasets

namespace atb {
template <> inline constexpr const char *kObjectName<datasets::Dataset> = "a dataset";
template <> inline constexpr const char *kObjectName<datasets::Loader> = "a loader";
template <> inline constexpr const char *kObjectName<datasets::Batches> = "a loader's batches";
} // namespace atb
