// One call in progress: it lends its arguments, and collects its results.
#pragma once

#include "../../front/bridge.h"
#include "errors.h"
#include "handles.h"
#include "threads.h"

#include <cstddef>
#include <string_view>

namespace atb {

struct Any;
class Loan;

class Call {
public:
  Call(Thread &thread, atb_frame &frame, const atb_function &function)
      : thread_(thread), frame_(frame), function_(function) {}
  ~Call();
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;

  // The argument, or its default. Errors are about this one until the next is asked for.
  const atb_value &argument(int index) {
    current_ = index;
    const atb_value &given = frame_.arguments[index];
    return given.tag == ATB_OMITTED && function_.defaults ? function_.defaults[index] : given;
  }

  // For a function that serves several declarations, and so finds its arguments by name.
  bool has(std::string_view parameter) const;
  Any named(std::string_view parameter);

  // Takes over the tokens among the arguments. Each goes back to the host once the call has ended
  // them and nothing else holds it.
  [[gnu::noinline]] void begin_loans();
  [[gnu::noinline]] void end_loans() noexcept;
  const std::shared_ptr<Loan> &loan(const atb_value &value, const char *expected) const;

  atb_scope scope() const { return frame_.scope; }

  // Errors are about a parameter of the script or operator that the call leads to.
  void speak_of(const std::string &parameter) {
    current_ = -1;
    inner_parameter_ = &parameter;
  }

  // For enums that libtorch takes as plain integers, and would not check.
  [[gnu::noinline]] void check_enums();

  [[noreturn]] void refuse(atb_error_kind kind, const std::string &problem) const;
  [[noreturn, gnu::noinline]] void refuse_type(const atb_value &value, const char *expected) const;
  [[noreturn, gnu::noinline]] void refuse_handle(const atb_value &value,
                                                 const char *expected) const;

  // The slot stays as it is until the call ends, and the call has a claim on its tensor.
  Slot &borrow(const atb_value &value, const char *expected);
  // Makes the claims at once, for a function that is about to take a lock.
  [[gnu::noinline]] void borrow_arguments();
  // The tensors that it has borrowed so far, and whether it has handed any out.
  [[gnu::cold]] std::vector<at::Tensor> borrowed_tensors() const;
  [[gnu::cold]] bool has_made_a_tensor() const;

  // After a function that may have written to its arguments.
  [[gnu::noinline]] void number_nodes_of_arguments();

  // Makes something that lasts until the call ends, so that arguments can be plain views.
  template <class T, class... A> T &hold(A &&...arguments) {
    struct Held : Holder {
      explicit Held(A &&...given) : value(std::forward<A>(given)...) {}
      T value;
    };
    auto *held = new (room_for<Held>(1)) Held(std::forward<A>(arguments)...);
    held->next = std::exchange(held_, held);
    return held->value;
  }

  // Memory that lasts until the call ends. What is made in it is never destroyed.
  template <class T> T *room_for(size_t count) {
    constexpr size_t kAlignment = alignof(std::max_align_t);
    if (C10_UNLIKELY(count > (sizeof room_ - used_) / sizeof(T)))
      return static_cast<T *>(add_block(count, sizeof(T)));
    size_t size = (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);
    return reinterpret_cast<T *>(room_ + std::exchange(used_, used_ + size));
  }

  atb_value hand_out(at::Tensor &&tensor);
  atb_value hand_out(std::unique_ptr<Object> object);

  // The next result, which starts as None.
  atb_value &add_result() { return frame_.results[result_count_++] = atb_value{ATB_NONE, {}, {}}; }

  // Hands the results over. Without this, the destructor takes them back.
  void finish() noexcept;

  void note_device(c10::DeviceType type);

  // A backend that an argument named and this libtorch lacks, or "".
  std::string lacking_backend() const;

  const atb_function &function() const { return function_; }

private:
  struct Holder {
    virtual ~Holder() = default;
    Holder *next = nullptr;
  };

  struct alignas(std::max_align_t) Block {
    Block *next;
  };

  [[gnu::cold, gnu::noinline]] Slot &borrow_stand_in(Slot &original);
  void borrow_inside(const atb_value &value, int levels);
  [[gnu::noinline]] void *add_block(size_t count, size_t size);
  [[gnu::noinline]] void destroy_held() noexcept;
  [[gnu::cold, gnu::noinline]] void take_results_back() noexcept;

  Thread &thread_;
  atb_frame &frame_;
  const atb_function &function_;
  int current_ = 0, result_count_ = 0;
  const std::string *inner_parameter_ = nullptr;
  c10::DeviceType lacking_ = c10::DeviceType::CPU;
  bool all_small_ = true; // of the handles that it has made
  c10::SmallVector<Slot *, 32> pins_;
  c10::SmallVector<atb_handle, 8> made_;
  Holder *held_ = nullptr;
  std::vector<std::shared_ptr<Loan>> *loans_ = nullptr;
  Block *blocks_ = nullptr;
  size_t used_ = 0;
  alignas(std::max_align_t) char room_[1024];
};

// A value of any type, for the functions that look at it themselves.
struct Any {
  Call *call;
  atb_value value;
};

// A list in any of its forms, or a tuple.
class List {
public:
  List(Call &call, const atb_value &value);
  size_t size() const { return static_cast<size_t>(value_.count); }
  Any operator[](size_t index) const;

private:
  Call *call_;
  atb_value value_;
};

// A result may be passed back as it came.
inline bool is_handle(const atb_value &value) {
  return value.tag == ATB_HANDLE || value.tag == ATB_OBJECT;
}

inline bool is_none(const atb_value &value) {
  return value.tag == ATB_NONE || value.tag == ATB_OMITTED ||
         (value.tag == ATB_HANDLE && !value.handle);
}

inline bool is_list(const atb_value &value) {
  return value.tag >= ATB_LIST && value.tag <= ATB_STRINGS && value.tag != ATB_DICT;
}

} // namespace atb
