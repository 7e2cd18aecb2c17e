// What Python's own functions would make of their arguments, for the few that a checkpoint needs.
#pragma once

#include "../../functions/stored_tensors.h"

#include <unordered_map>

namespace atb::weights {

using at::Tensor;
using c10::IValue;

// What all the values of one load share.
struct Loading {
  c10::Device device = at::kCPU;
  bool is_big_endian = false; // the storages
  bool is_nested = false;     // in another pickle
  // The tensors that stand for Python's bytes, and so are not weights.
  std::unordered_map<const c10::TensorImpl *, Tensor> byte_strings = {};

  // A few tensors are copied or checked as they are made, and many may name one large storage.
  uint64_t bytes_to_walk = 0;
  void allow_for(uint64_t file_size) { bytes_to_walk = (64 << 20) + 8 * file_size; }

  // A dict's table doubles with each key that collides, and a file can choose its keys.
  uint64_t slots_to_waste = 1 << 20;

  // These two refuse the file once that is spent.
  void insert(const c10::impl::GenericDict &dict, const IValue &key, const IValue &value);
  const Tensor &walk(const Tensor &tensor);

  Tensor bytes(const std::string &text);
};

// The items of a tuple or a list. Each accessor refuses one that is absent or of another type.
class Items {
public:
  explicit Items(const IValue &sequence);

  size_t size() const { return items_.size(); }
  const IValue &operator[](size_t index) const;
  int64_t integer(size_t index) const;
  double real(size_t index) const;
  bool flag(size_t index) const; // false if it is absent
  const std::string &text(size_t index) const;
  std::vector<int64_t> sizes(size_t index) const;
  at::ScalarType dtype(size_t index) const;
  const Tensor &tensor(size_t index) const;
  const Tensor &plain(size_t index) const; // strided, and not quantized
  std::string_view bytes(size_t index, const Loading &loading) const;

private:
  [[noreturn]] static void refuse(size_t index, const char *expected);

  IValue sequence_;
  c10::ArrayRef<IValue> items_;
};

// A view of `base`'s storage, with its offset counted from `base`'s own.
Tensor view_inside(const Tensor &base, at::ScalarType dtype, int64_t offset, at::IntArrayRef shape,
                   at::IntArrayRef strides);

struct Recipe {
  std::string maker;
  Items arguments;
  IValue state;
  Loading &loading;
};

// Nothing if the maker is none that these know.
Optional<IValue> rebuild_torch(const Recipe &recipe);
Optional<IValue> rebuild_numpy(const Recipe &recipe);

} // namespace atb::weights
