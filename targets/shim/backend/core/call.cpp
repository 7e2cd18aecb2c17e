#include "call.h"

#include "casts.h"
#include "graphs.h"
#include "loans.h"
#include "scopes.h"
#include "stand_ins.h"

#include <atenbind/values.h>

#include <c10/core/impl/DeviceGuardImplInterface.h>

namespace atb {
namespace {

std::string word_at(const char *words, int index) {
  for (; index && strchr(words, ' '); index--)
    words = strchr(words, ' ') + 1;
  return {words, strcspn(words, " ")};
}

int place_of_word(std::string_view words, std::string_view wanted) {
  for (int index = 0; !words.empty(); index++) {
    size_t end = std::min(words.find(' '), words.size());
    if (words.substr(0, end) == wanted)
      return index;
    words.remove_prefix(std::min(end + 1, words.size()));
  }
  return -1;
}

atb_trampoline lender_of(const atb_value &loan) {
  return reinterpret_cast<atb_trampoline>(loan.count); // NOLINT(performance-no-int-to-ptr)
}

const char *describe(const atb_value &value) {
  static const char *const kNames[] = {
      "nothing",          "None",     "a bool",   "an integer", "a float",
      "a complex number", "a handle", "a device", "a string",   "bytes",
      "a list",           "a tuple",  "a dict"};
  if (is_none(value))
    return "None";
  if (value.tag == ATB_LOAN)
    return "a callback or a loan";
  if (value.tag == ATB_UNSIGNED || value.tag == ATB_OBJECT)
    return kNames[value.tag == ATB_OBJECT ? ATB_HANDLE : ATB_INT];
  return value.tag < 0 || value.tag > ATB_STRINGS ? "an invalid value"
         : value.tag > ATB_DICT                   ? "a list"
                                                  : kNames[value.tag];
}

// No model or optimiser can write to a tensor that only its handle holds.
bool is_shared(const at::Tensor &tensor) {
  return tensor.use_count() > 1 || tensor.unsafeGetTensorImpl()->unsafe_storage().use_count() > 1;
}

[[gnu::noinline]] void free_memory(const atb_value &value) {
  bool holds_values = value.tag >= ATB_LIST && value.tag <= ATB_DICT;
  for (int64_t i = 0; holds_values && i < value.count; i++)
    free_memory(static_cast<const atb_value *>(value.data)[i]);
  if (holds_values || value.tag == ATB_STRING)
    free(const_cast<void *>(value.data));
}

} // namespace

Call::~Call() {
  if (C10_UNLIKELY(held_ || blocks_))
    destroy_held();
  for (Slot *slot : pins_) {
    if (C10_UNLIKELY(function_.mutates)) {
      measure_again(*slot);
      forget_casts_of(slot->tensor);
    }
    unpin(slot);
  }
  if (result_count_ || !made_.empty())
    take_results_back();
  // What libtorch runs with no callback, such as a host's deleter, may make calls inside a call.
  int depth = thread_.depth.load(std::memory_order_relaxed);
  if (!thread_.claimant.reads.keys.empty() && (depth == 1 || depth == thread_.callback_depth))
    drop_read_claims(thread_.claimant);
  if (depth == 1)
    thread_.has_node_offset = false;
}

void Call::destroy_held() noexcept {
  while (held_)
    std::exchange(held_, held_->next)->~Holder();
  while (blocks_)
    free(std::exchange(blocks_, blocks_->next));
}

void Call::take_results_back() noexcept {
  for (atb_handle handle : made_)
    release(handle);
  for (int i = 0; i < result_count_; i++)
    free_memory(frame_.results[i]);
}

void *Call::add_block(size_t count, size_t size) {
  void *memory =
      count < (SIZE_MAX - sizeof(Block)) / size ? malloc(sizeof(Block) + count * size) : nullptr;
  if (!memory)
    throw std::bad_alloc();
  blocks_ = new (memory) Block{blocks_};
  return blocks_ + 1;
}

void Call::refuse(atb_error_kind kind, const std::string &problem) const {
  std::string name = current_ < 0 ? *inner_parameter_ : word_at(function_.parameters, current_);
  fail(kind, "argument '" + name + "' " + problem);
}

bool Call::has(std::string_view parameter) const {
  return place_of_word(function_.parameters, parameter) >= 0;
}

Any Call::named(std::string_view parameter) {
  int index = place_of_word(function_.parameters, parameter);
  if (index < 0)
    fail(ATB_KIND_LOAD, "its declaration has no parameter '" + std::string(parameter) + "'");
  return {this, argument(index)};
}

void Call::begin_loans() {
  loans_ = &hold<std::vector<std::shared_ptr<Loan>>>();
  for (int i = 0; i < function_.parameter_count; i++)
    if (const atb_value &value = frame_.arguments[i]; value.tag == ATB_LOAN && value.integer)
      loans_->push_back(std::make_shared<Loan>(lender_of(value), value.handle));
}

void Call::end_loans() noexcept {
  if (loans_)
    loans_->clear();
}

const std::shared_ptr<Loan> &Call::loan(const atb_value &value, const char *expected) const {
  if (loans_ && value.tag == ATB_LOAN && lender_of(value))
    for (const auto &loan : *loans_)
      if (loan->token() == value.handle && loan->lender() == lender_of(value))
        return loan;
  refuse_type(value, expected);
}

void Call::check_enums() {
  for (int i = 0; i < function_.parameter_count; i++) {
    const atb_value &value = argument(i);
    int size = function_.enum_sizes[i];
    if (size && value.tag == ATB_INT && (value.integer < 0 || value.integer >= size))
      refuse(ATB_KIND_VALUE,
             "is " + std::to_string(value.integer) + ", which is no member of its enum");
  }
}

void Call::refuse_type(const atb_value &value, const char *expected) const {
  refuse(ATB_KIND_TYPE, std::string("needs ") + expected + ", not " + describe(value));
}

void Call::refuse_handle(const atb_value &value, const char *expected) const {
  if (is_none(value))
    refuse(ATB_KIND_HANDLE, std::string("needs ") + expected + ", but is nil or absent");
  if (!is_handle(value))
    refuse_type(value, expected);
  Slot *slot = pin(value.handle);
  if (!slot)
    refuse(ATB_KIND_HANDLE, "has been freed, by itself or with its scope");
  unpin(slot);
  refuse(ATB_KIND_HANDLE, std::string("needs ") + expected + ", not another object");
}

Slot &Call::borrow(const atb_value &value, const char *expected) {
  if (C10_UNLIKELY(pins_.size() == pins_.capacity())) // so that nothing throws with a slot pinned
    pins_.reserve(2 * pins_.size());
  Slot *slot = C10_LIKELY(is_handle(value)) ? pin(value.handle) : nullptr;
  if (!slot)
    refuse_handle(value, expected);
  pins_.push_back(slot);
  if (C10_UNLIKELY(thread_.context) && thread_.context->stand_ins)
    slot = &borrow_stand_in(*slot);
  if (!slot->object && is_shared(slot->tensor))
    claim_reads({slot->tensor.unsafeGetTensorImpl(),
                 slot->storage_or_next.load(std::memory_order_relaxed)});
  return *slot;
}

// The last call to leave a slot empties it, so this one lasts as long as the call.
Slot &Call::borrow_stand_in(Slot &original) {
  atb_handle handle = thread_.context->stand_ins->handle_in_place_of(original);
  if (!handle)
    return original;
  pins_.back() = pin(handle);
  release(handle);
  unpin(&original);
  return *pins_.back();
}

void Call::borrow_inside(const atb_value &value, int levels) {
  if (is_handle(value) && !is_none(value)) {
    borrow(value, "a tensor");
  } else if (levels &&
             (value.tag == ATB_HANDLES || (value.tag >= ATB_LIST && value.tag <= ATB_DICT))) {
    atb_value items = value;
    items.tag = value.tag == ATB_DICT ? int64_t{ATB_LIST} : value.tag;
    List list(*this, items);
    for (size_t i = 0; i < list.size(); i++)
      borrow_inside(list[i].value, levels - 1);
  }
}

void Call::borrow_arguments() {
  for (int i = 0; i < function_.parameter_count; i++)
    borrow_inside(argument(i), 3);
}

std::vector<at::Tensor> Call::borrowed_tensors() const {
  std::vector<at::Tensor> tensors;
  for (const Slot *slot : pins_)
    if (!slot->object)
      tensors.push_back(slot->tensor);
  return tensors;
}

bool Call::has_made_a_tensor() const {
  return std::any_of(made_.begin(), made_.end(), [](atb_handle handle) {
    Slot *slot = pin(handle);
    bool is_tensor = slot && !slot->object;
    if (slot)
      unpin(slot);
    return is_tensor;
  });
}

void Call::number_nodes_of_arguments() {
  for (const Slot *slot : pins_)
    if (!slot->object && slot->tensor.requires_grad())
      number_new_nodes(thread_, slot->tensor);
}

atb_value Call::hand_out(at::Tensor &&tensor) {
  if (C10_UNLIKELY(!tensor.defined()))
    return atb_none_value();
  // A new handle reads the tensor's sizes, and a model may be moving it.
  if (tensor.use_count() > 1)
    claim_reads_of(tensor);
  bool has_graph = tensor.requires_grad();
  if (has_graph)
    number_new_nodes(thread_, tensor);
  atb_handle &handle = made_.emplace_back(0);
  NewHandle made = make_handle(std::move(tensor), frame_.scope);
  all_small_ &= made.is_small && !has_graph;
  return atb_handle_value(handle = made.handle);
}

atb_value Call::hand_out(std::unique_ptr<Object> object) {
  all_small_ = false;
  atb_handle &handle = made_.emplace_back(0);
  return atb_handle_value(handle = make_handle(std::move(object), frame_.scope));
}

void Call::finish() noexcept {
  if (frame_.scope && !made_.empty() && adopt(frame_.scope, made_.data(), made_.size()))
    frame_.flags |= ATB_SCOPED;
  frame_.flags |= all_small_ ? ATB_SMALL : 0;
  made_.clear();
  result_count_ = 0;
}

void Call::note_device(c10::DeviceType type) {
  if (type != c10::DeviceType::CPU && !c10::impl::hasDeviceGuardImpl(type))
    lacking_ = type;
}

std::string Call::lacking_backend() const {
  return lacking_ == c10::DeviceType::CPU ? "" : c10::DeviceTypeName(lacking_);
}

List::List(Call &call, const atb_value &value) : call_(&call), value_(value) {
  if (!is_list(value))
    call.refuse_type(value, "a list");
  if (value.count < 0 || (value.count && !value.data))
    call.refuse(ATB_KIND_VALUE, "is a list with no data or a negative length");
}

Any List::operator[](size_t index) const {
  switch (value_.tag) {
  case ATB_BOOLS:
    return {call_, atb_bool_value(static_cast<const uint8_t *>(value_.data)[index] != 0)};
  case ATB_INTS:
    return {call_, atb_int_value(static_cast<const int64_t *>(value_.data)[index])};
  case ATB_FLOATS:
    return {call_, atb_float_value(static_cast<const double *>(value_.data)[index])};
  case ATB_HANDLES:
    return {call_, atb_handle_value(static_cast<const atb_handle *>(value_.data)[index])};
  case ATB_STRINGS:
    return {call_, atb_string_value(static_cast<const char *const *>(value_.data)[index])};
  default:
    return {call_, static_cast<const atb_value *>(value_.data)[index]};
  }
}

} // namespace atb
