// Lets the checks in Python call the binding. Each request comes through one pipe, and each outcome
// goes back through another. The library adds only what no driver could be trusted to say: how much
// memory the tensors that were reported still hold.
#include "encoding.h"

namespace conformance {
namespace {

class Relay : public Session {
public:
  explicit Relay(const std::string &folder)
      : requests_(folder + "/requests"), reports_(folder + "/reports", std::ios::binary) {}

  Request next() override {
    auto fields = requests_.record().toList();
    Request request{fields.get(0).toStringRef(), {}};
    for (const auto &entry : fields.get(1).toGenericDict())
      request.arguments[entry.key().toStringRef()] = entry.value();
    wants_elements_ = request.name == "$echo";
    return request;
  }

  std::string judge(const Outcome &outcome) override {
    write(make_list({outcome.error_kind, outcome.message, outcome.callback, bytes_alive(),
                     make_list(outcome.results)}));
    reports_.flush();
    return "";
  }

  std::string summary(const std::set<std::string> &) override { return ""; }

private:
  using WeakStorage = c10::weak_intrusive_ptr<c10::StorageImpl>;
  static constexpr size_t kLeastWatched = 1 << 20;

  int64_t bytes_alive() {
    int64_t total = 0;
    for (auto entry = watched_.begin(); entry != watched_.end();) {
      auto storage = entry->second.lock();
      total += storage ? static_cast<int64_t>(storage->nbytes()) : 0;
      entry = storage ? std::next(entry) : watched_.erase(entry);
    }
    return total;
  }

  template <class... Numbers> void put(Numbers... numbers) {
    (reports_.write(reinterpret_cast<const char *>(&numbers), sizeof numbers), ...);
  }

  void put_text(char tag, const std::string &text) {
    put(tag, static_cast<int64_t>(text.size()));
    reports_ << text;
  }

  void put_items(char tag, c10::ArrayRef<c10::IValue> items) {
    put(tag, static_cast<int64_t>(items.size()));
    for (const c10::IValue &item : items)
      write(item);
  }

  void put_tensor(const at::Tensor &tensor) {
    bool is_plain = tensor.layout() == at::kStrided && !tensor.is_nested() &&
                    !tensor.is_quantized() && !tensor.is_meta();
    if (is_plain && tensor.has_storage() && tensor.storage().nbytes() >= kLeastWatched) {
      const auto &storage = tensor.storage().getWeakStorageImpl();
      watched_.emplace(storage._unsafe_get_target(), storage);
    }
    if (!wants_elements_ || !is_plain)
      return put('o');
    put_text('e', bytes_of(tensor.detach()));
    write(make_list({tensor.scalar_type(), tensor.sizes()}));
  }

  void write(const c10::IValue &value) {
    if (value.isNone() || (value.isTensor() && !value.toTensor().defined())) {
      put('n');
    } else if (value.isBool() || value.isInt()) {
      put(value.isBool() ? 'b' : 'i', value.isBool() ? int64_t{value.toBool()} : value.toInt());
    } else if (value.isDouble()) {
      put('f', value.toDouble());
    } else if (value.isComplexDouble()) {
      put('c', value.toComplexDouble());
    } else if (value.isString() || value.isDevice()) {
      put_text('s', value.isString() ? value.toStringRef() : value.toDevice().str());
    } else if (value.isTensor()) {
      put_tensor(value.toTensor());
    } else if (value.isList()) {
      put_items('l', value.toListRef());
    } else if (value.isTuple()) {
      put_items('u', value.toTupleRef().elements());
    } else {
      std::vector<c10::IValue> flat;
      for (const auto &entry : value.toGenericDict())
        flat.insert(flat.end(), {entry.key(), entry.value()});
      put_items('m', flat);
    }
  }

  Decoder requests_;
  std::ofstream reports_;
  std::map<const void *, WeakStorage> watched_;
  bool wants_elements_ = false;
};

} // namespace

std::unique_ptr<Session> relay_session(const std::string &folder) {
  return std::make_unique<Relay>(folder);
}

} // namespace conformance
