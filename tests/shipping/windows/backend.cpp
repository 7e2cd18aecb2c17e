// A backend with no libtorch, whose tensors are single numbers. It has just enough for a program to
// cross the ABI in both directions.
#include "front/bridge.h"

#include <atenbind/enums.h>
#include <atenbind/values.h>

#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <utility>

extern "C" int torch_cpu();

namespace {

std::map<uint64_t, std::string> names;
std::mutex lock;
std::map<atb_handle, double> tensors;
atb_handle last_handle = 0;
uint64_t returned = 0; // the token of the one callback

atb_value new_tensor(double number) {
  std::lock_guard<std::mutex> guard(lock);
  tensors[++last_handle] = number;
  return atb_handle_value(last_handle);
}

double number_in(const atb_value &value) {
  std::lock_guard<std::mutex> guard(lock);
  return tensors.at(value.handle);
}

bool release(atb_handle handle) {
  std::lock_guard<std::mutex> guard(lock);
  return tensors.erase(handle);
}

atb_error *call(atb_frame *frame) {
  static atb_error unknown = {ATB_KIND_NOT_IMPLEMENTED, "", "no such operator here", 0, nullptr};
  const std::string &name = names.at(frame->function);
  const atb_value *given = frame->arguments;
  if (name == "libtorch_version") {
    *frame->results = atb_string_value(strdup(ATB_BUILT_FOR));
  } else if (name == "heavy_call_limit" || name == "callback_call_limit") {
    *frame->results = atb_int_value(4);
  } else if (name == "ones" || name == "current_stream") {
    *frame->results = new_tensor(torch_cpu());
  } else if (name == "add.Tensor") {
    *frame->results = new_tensor(number_in(given[0]) + number_in(given[1]));
  } else if (name == "item" || name == "only_element") {
    *frame->results = atb_float_value(number_in(given[0]));
  } else if (name == "with_stream") {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    reinterpret_cast<atb_trampoline>(given[1].count)(given[1].handle, 0, 0);
    returned = given[1].handle;
    frame->flags |= ATB_RETURNED;
  } else if (name != "block_receive" && name != "block_reply") {
    return &unknown;
  }
  return nullptr;
}

} // namespace

extern "C" ATB_API const atb_backend *atb_open_backend(const atb_function *const *tables) {
  for (; *tables; tables++)
    for (const atb_function *function = *tables; function->id; function++)
      names[function->id] = function->name;
  static atb_backend backend{};
  backend.built_for = backend.loaded = ATB_BUILT_FOR;
  backend.call = call;
  backend.free_handle = backend.free_if_quick = release;
  backend.free_many = [](const atb_handle *handles, int64_t count) {
    for (int64_t i = 0; i < count; i++)
      release(handles[i]);
  };
  backend.free_later = [](atb_handle handle) { release(handle); };
  backend.unscope = [](atb_handle) { return false; };
  backend.set_collector = [](atb_collector) {};
  backend.collect = backend.collected = backend.prepare_exit = backend.stop_callbacks = [] {};
  backend.take_returned = [](atb_trampoline, uint64_t *tokens, int64_t) -> int64_t {
    return (*tokens = std::exchange(returned, 0)) != 0;
  };
  return &backend;
}
