// Writes a tape. It watches the dispatcher through libtorch's observers, and keeps only the
// outermost operators, so it sees the same for a layer as for the host's own calls.
#include "../../../core/queries.h"
#include "tape.h"

#include <ATen/ops/empty.h>
#include <ATen/record_function.h>
#include <c10/core/GradMode.h>
#include <c10/util/ScopeExit.h>
#include <torch/csrc/utils/schema_info.h>

namespace atb::program {
namespace {

// The runtime's functions that may take a tensor and return none, since they leave its values
// unread.
constexpr std::string_view kReadSizes[] = {
    "shape", "strides", "numel", "storage_offset", "is_contiguous", "host_length", "call_operator"};
constexpr std::string_view kReadNeither[] = {"dtype",
                                             "device_of",
                                             "layout_of",
                                             "element_size",
                                             "dim",
                                             "requires_grad",
                                             "index_set",
                                             "function_context_save_for_backward",
                                             "function_context_mark_non_differentiable",
                                             "function_context_mark_dirty"};

constexpr char kUseOperators[] = " A recording would keep that value for all inputs. Compute with "
                                 "operators, such as where, instead";

bool is_among(at::ArrayRef<std::string_view> names, std::string_view name) {
  return std::count(names.begin(), names.end(), name);
}

Tensor whole_storage(const Tensor &tensor) {
  return at::empty({0}, tensor.options().dtype(at::kByte)).set_(tensor.storage());
}

const c10::StorageImpl *storage_of(const Tensor &tensor) {
  return tensor.has_storage() ? tensor.storage().unsafeGetStorageImpl() : nullptr;
}

template <class Visit> void each_tensor(c10::ArrayRef<IValue> values, const Visit &visit) {
  for (const IValue &value : values)
    if (value.isList())
      each_tensor(value.toListRef(), visit);
    else if (value.isTensor() && value.toTensor().defined())
      visit(value.toTensor());
}

// Meta tensors have no values, so an operator that runs on them needs none for its sizes.
bool runs_on_meta(const c10::OperatorHandle &op, const Stack &arguments) try {
  auto on_meta = [](const IValue &value) {
    return value.isTensor() && value.toTensor().defined() ? IValue(value.toTensor().to(at::kMeta))
                                                          : value;
  };
  Stack stack;
  for (const IValue &argument : arguments) {
    stack.push_back(argument.isList() ? argument.toList().copy() : on_meta(argument));
    for (size_t i = 0; argument.isList() && i < argument.toListRef().size(); i++)
      stack.back().toList().set(i, on_meta(argument.toListRef()[i]));
  }
  op.callBoxed(stack);
  return true;
} catch (const std::exception &) {
  return false;
}

// One outermost operator in progress.
struct Outermost : at::ObserverContext {
  Optional<TapeCall> call;
  Stack arguments;
  bool reads_values = false, sizes_may_follow_values = false;
  int exceptions = std::uncaught_exceptions();
};

class TapeRecorder;

// What this thread is doing inside a recorded call.
struct Watch {
  TapeRecorder *recorder;
  bool is_nested; // in a callback of another recorded call, which is no layer's
  bool has_grad;  // as the outermost of those calls began
  bool is_layers;
  Outermost *outermost = nullptr;
  bool is_busy = false; // with operators of the recorder's own
};

thread_local Watch *current_watch = nullptr;

class TapeRecorder : public Recorder {
public:
  explicit TapeRecorder(const Tensors &inputs) : records_grad_mode_(c10::GradMode::is_enabled()) {
    for (const Tensor &input : inputs)
      define(input, numbers_++);
  }

  void watch(Call &call, c10::function_ref<void()> invoke) override {
    Tensors arguments = call.borrowed_tensors();
    bool was_refused = is_refused();
    {
      // A custom function's forward has gradients off only because its backward stands for it.
      bool is_nested = current_watch && (current_watch->is_nested || !current_watch->is_layers);
      Watch own{this, is_nested, is_nested ? current_watch->has_grad : c10::GradMode::is_enabled(),
                std::string_view(call.function().name).substr(0, 3) == "nn."};
      Watch *outer = std::exchange(current_watch, &own);
      at::CallbackHandle observer =
          outer ? 0
                : at::addThreadLocalCallback(at::RecordFunctionCallback(on_start, on_end)
                                                 .needsInputs(true)
                                                 .needsOutputs(true)
                                                 .scopes({at::RecordScope::FUNCTION}));
      auto stop = c10::make_scope_exit([&] {
        if (!(current_watch = outer))
          at::removeCallback(observer);
      });
      invoke();
    }
    std::lock_guard<std::mutex> lock(mutex_);
    if (!arguments.empty() && !call.has_made_a_tensor())
      check_reads(call.function(), arguments);
    // Later calls work, so that the host can handle the error. finish() repeats it.
    if (!was_refused && !problem_.empty())
      fail(ATB_KIND_VALUE, "the function cannot be exported: " + problem_);
  }

  void name_tensors(const std::string &class_name, std::vector<LayerTensor> tensors) override {
    std::lock_guard<std::mutex> lock(mutex_);
    tape_.layers.push_back({class_name, std::move(tensors)});
  }

  // `results` is null if the function failed.
  Tape finish(const Tensors *results) {
    std::lock_guard<std::mutex> lock(mutex_);
    auto undo = c10::make_scope_exit([backups = tape_.backups] { undo_writes(backups); });
    if (!problem_.empty())
      throw Refusal(problem_);
    if (!results)
      return {};
    if (!failed_call_.empty())
      refuse_export("it goes on after ", failed_call_, " has failed, and a recording cannot");
    for (const Tensor &result : *results)
      tape_.outputs.push_back(value_of(result));
    tape_.results = copies_of(*results);
    return std::move(tape_);
  }

private:
  static std::unique_ptr<at::ObserverContext> on_start(const at::RecordFunction &event) {
    Watch *watch = current_watch;
    bool is_watched = watch && !watch->is_busy && watch->recorder == current_recorder();
    auto name = is_watched ? event.operator_name() : Optional<c10::OperatorName>();
    auto op =
        name ? c10::Dispatcher::singleton().findSchema(*name) : Optional<c10::OperatorHandle>();
    if (!op)
      return nullptr;
    std::unique_ptr<Outermost> begun;
    if (!watch->outermost) {
      watch->outermost = (begun = std::make_unique<Outermost>()).get();
      watch->recorder->guarded(*op, [&] { watch->recorder->begin(*op, event.inputs(), *begun); });
    }
    watch->outermost->reads_values |= op->hasTag(at::Tag::data_dependent_output);
    watch->outermost->sizes_may_follow_values |= op->hasTag(at::Tag::dynamic_output_shape);
    return begun;
  }

  static void on_end(const at::RecordFunction &event, at::ObserverContext *context) {
    auto *ended = static_cast<Outermost *>(context);
    if (!ended)
      return;
    if (TapeRecorder *recorder = current_watch->recorder; ended->call)
      recorder->guarded(ended->call->op, [&] { recorder->end(*ended, event.outputs()); });
    current_watch->outermost = nullptr;
  }

  // libtorch would only log what an observer throws.
  void guarded(const c10::OperatorHandle &op, c10::function_ref<void()> work) {
    std::lock_guard<std::mutex> lock(mutex_);
    current_watch->is_busy = true;
    try {
      work();
    } catch (const std::exception &error) {
      std::string text = error.what();
      note_problem(c10::toString(op.operator_name()) + ": " + text.substr(0, text.find('\n')));
    }
    current_watch->is_busy = false;
  }

  bool is_refused() {
    std::lock_guard<std::mutex> lock(mutex_);
    return !problem_.empty();
  }

  void note_problem(const std::string &problem) {
    if (problem_.empty())
      problem_ = problem;
  }

  void check_reads(const atb_function &function, const Tensors &arguments) {
    std::string name = function.name;
    bool is_runtime = function.flags & ATB_IS_RUNTIME;
    bool reads_sizes = is_runtime ? is_among(kReadSizes, name)
                                  : !function.mutates && (name.find("size") != std::string::npos ||
                                                          name.find("numel") != std::string::npos ||
                                                          name.find("stride") != std::string::npos);
    if (is_runtime && !reads_sizes && !is_among(kReadNeither, name) &&
        name.find("_reply") == std::string::npos)
      note_problem(name + " takes a tensor and gives none, so it may read values on the host." +
                   kUseOperators);
    for (const Tensor &argument : arguments)
      if (auto known = known_.find(argument.unsafeGetTensorImpl());
          reads_sizes && known != known_.end() &&
          tape_.values[known->second.value].has_data_dependent_size)
        note_problem(name + " reads on the host a size that depends on a tensor's values." +
                     kUseOperators);
  }

  size_t define(const Tensor &tensor, size_t number) {
    known_.insert_or_assign(tensor.unsafeGetTensorImpl(),
                            Known{tape_.values.size(), WeakTensor(tensor.getIntrusivePtr())});
    if (const c10::StorageImpl *storage = storage_of(tensor);
        storage && !outside_memory_.count(storage))
      computed_memory_.emplace(storage, tensor.storage().getWeakStorageImpl());
    tape_.values.push_back({tensor.scalar_type(), tensor.device(), tensor.sizes().vec(), number});
    return tape_.values.size() - 1;
  }

  size_t value_of(const Tensor &tensor) {
    if (auto known = known_.find(tensor.unsafeGetTensorImpl()); known != known_.end())
      return known->second.value;
    if (computed_memory_.count(storage_of(tensor)))
      refuse_export("it uses a view that no recorded call made, such as one from another task");
    if (!tensor.has_storage() || tensor.layout() != at::kStrided || tensor.is_quantized() ||
        tensor.is_meta())
      refuse_export("it uses a tensor from outside that is not dense, or has no data");
    outside_memory_.emplace(storage_of(tensor), tensor);
    tape_.outsiders.push_back({tensor, define(tensor, numbers_++)});
    return tape_.outsiders.back().value;
  }

  template <class Place> Operand operand_of(const IValue &value, const Place &place) {
    if (value.isList()) {
      Operand list{Operand::kList};
      for (const IValue &item : value.toListRef())
        list.items.push_back(operand_of(item, place));
      return list;
    }
    if (!value.isTensor() || !value.toTensor().defined())
      return {Operand::kConstant, value.isTensor() ? IValue() : value};
    return place(value.toTensor());
  }

  void back_up_written(const c10::FunctionSchema &schema, const Stack &arguments) {
    torch::utils::SchemaInfo info(schema);
    for (size_t i = 0; i < arguments.size(); i++)
      if (arguments[i].isBool())
        info.addArgumentValue(schema.arguments()[i].name(), arguments[i]);
    for (size_t i = 0; i < arguments.size(); i++)
      each_tensor(arguments[i], [&](const Tensor &tensor) {
        const c10::StorageImpl *storage = storage_of(tensor);
        if (outside_memory_.count(storage) && !tape_.backups.count(storage) &&
            info.is_mutable({c10::SchemaArgType::input, i}))
          tape_.backups[storage] = {whole_storage(tensor), whole_storage(tensor).clone()};
      });
  }

  void begin(const c10::OperatorHandle &op, c10::ArrayRef<const IValue> inputs, Outermost &begun) {
    TapeCall call{op};
    begun.arguments.assign(inputs.begin(), inputs.end());
    for (const IValue &input : inputs)
      call.arguments.push_back(operand_of(input, [&](const Tensor &tensor) {
        return tensor.unsafeGetTensorImpl()->is_wrapped_number()
                   ? Operand{Operand::kConstant, tensor.item()}
                   : value_at(value_of(tensor));
      }));
    back_up_written(op.schema(), begun.arguments);
    bool has_grad = !records_grad_mode_ || (current_watch->is_nested ? current_watch->has_grad
                                                                     : c10::GradMode::is_enabled());
    constexpr atb_modes kAutocasts =
        ((atb_modes{1} << kContextShift) - 1) & ~atb_modes{ATB_MODE_NO_GRAD | ATB_MODE_INFERENCE};
    call.modes = (current_modes() & kAutocasts) | (has_grad ? 0 : ATB_MODE_NO_GRAD);
    if (describe_running_layer)
      std::tie(call.layer, call.layer_class) = describe_running_layer();
    begun.call = std::move(call);
  }

  void end(Outermost &ended, const Stack &results) {
    TapeCall &call = *ended.call;
    if (std::uncaught_exceptions() > ended.exceptions) {
      failed_call_ = c10::toString(call.op.operator_name());
      return;
    }
    auto is_a_value = [](const IValue &result) {
      return !result.isTensor() && !result.isTensorList();
    };
    if (!results.empty() && std::all_of(results.begin(), results.end(), is_a_value)) {
      if (ended.reads_values || !is_query(call.op))
        refuse_export("it reads a tensor's value on the host",
                      call.layer_class.empty() ? "" : ", in a ", call.layer_class, ".",
                      kUseOperators);
      return;
    }
    bool follows_values = (ended.reads_values || ended.sizes_may_follow_values) &&
                          !runs_on_meta(call.op, ended.arguments);
    each_value(call.arguments, [&](size_t value) {
      follows_values |= tape_.values[value].has_data_dependent_size;
    });
    call.values_before = tape_.values.size();
    for (const IValue &result : results)
      call.results.push_back(operand_of(result, [&](const Tensor &tensor) {
        size_t value =
            define(tensor, call.is_contiguous_copy() ? tape_.values[call.arguments[0].value].number
                                                     : numbers_++);
        tape_.values[value].has_data_dependent_size = follows_values && tensor.dim();
        return value_at(value);
      }));
    tape_.calls.push_back(std::move(call));
  }

  // A weak reference keeps an address from being used again, and lets the memory go.
  using WeakTensor = c10::weak_intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;
  struct Known {
    size_t value;
    WeakTensor tensor;
  };

  bool records_grad_mode_; // false if gradients were off for the whole export
  std::mutex mutex_;
  Tape tape_;
  size_t numbers_ = 0;
  std::unordered_map<const c10::TensorImpl *, Known> known_;
  std::unordered_map<const c10::StorageImpl *, c10::weak_intrusive_ptr<c10::StorageImpl>>
      computed_memory_;
  std::unordered_map<const c10::StorageImpl *, Tensor> outside_memory_;
  std::string problem_, failed_call_;
};

} // namespace

Tensors copies_of(const Tensors &tensors) {
  Tensors copies;
  for (const Tensor &tensor : tensors)
    copies.push_back(tensor.detach().clone());
  return copies;
}

Tape record(const runtime::TensorFunction &function, const Tensors &inputs) {
  Tensors given = copies_of(inputs), results;
  auto recorder = std::make_shared<TapeRecorder>(given);
  try {
    Context context = current_context();
    context.recorder = recorder;
    InContext recording(std::move(context));
    results = function(given);
  } catch (...) {
    recorder->finish(nullptr);
    throw;
  }
  Tape tape = recorder->finish(&results);
  tape.inputs = inputs;
  return tape;
}

} // namespace atb::program
