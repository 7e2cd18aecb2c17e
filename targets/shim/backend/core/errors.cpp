#include "errors.h"

#include "../memory/pressure.h"
#include "../versions.h"
#include "loans.h"

#include <c10/util/Exception.h>

#include <mutex>

namespace atb {
namespace {

// An exception with its stack frames, which a host may leave to its garbage collector.
constexpr int64_t kErrorBytes = 4096;

struct Failure : std::runtime_error {
  Failure(atb_error_kind what_kind, const std::string &message)
      : std::runtime_error(message), kind(what_kind) {}
  atb_error_kind kind;
};

struct Error {
  atb_error fields{};
  std::string message, backtrace;
  std::exception_ptr exception; // a c10::Error, kept because naming its frames takes milliseconds
  std::once_flag named;
  SharedLoan cause;
};

thread_local std::string error_place;

atb_error no_memory{ATB_KIND_OUT_OF_MEMORY, "", "out of memory", false, nullptr};

template <class T> bool is(const c10::Error &error) {
  return dynamic_cast<const T *>(&error);
}

atb_error_kind kind_of(const c10::Error &error) {
  if (is<c10::IndexError>(error))
    return ATB_KIND_INDEX;
  if (is<c10::ValueError>(error))
    return ATB_KIND_VALUE;
  if (is<c10::TypeError>(error))
    return ATB_KIND_TYPE;
  if (is<c10::NotImplementedError>(error))
    return ATB_KIND_NOT_IMPLEMENTED;
  if (is<c10::LinAlgError>(error))
    return ATB_KIND_LINEAR_ALGEBRA;
  return is<c10::OutOfMemoryError>(error) ? ATB_KIND_OUT_OF_MEMORY : ATB_KIND_RUNTIME;
}

// The CPU and MPS allocators throw plain errors, as cuBLAS and its like do, and a model's runtime
// turns any error into text.
bool tells_of_no_memory(const std::string &message) {
  for (const char *sign :
       {"DefaultCPUAllocator: can't allocate memory", "DefaultCPUAllocator: not enough memory",
        "CUDA out of memory", "HIP out of memory", "XPU out of memory", "MPS backend out of memory",
        "CUDA error: out of memory", "HIP error: out of memory", "_ALLOC_FAILED",
        "_ALLOCATION_FAILED", "RuntimeError: std::bad_alloc"})
    if (message.find(sign) != std::string::npos)
      return true;
  return false;
}

atb_error_kind describe_current(std::string &message, std::exception_ptr &with_frames,
                                SharedLoan &cause) {
  try {
    throw;
  } catch (const HostError &error) {
    message = error.what();
    cause = error.cause;
  } catch (const Failure &failure) {
    message = failure.what();
    return failure.kind;
  } catch (const c10::Error &error) {
    message = error.what_without_backtrace();
    with_frames = std::current_exception();
    return kind_of(error);
  } catch (const std::bad_alloc &) {
    message = no_memory.message;
    return ATB_KIND_OUT_OF_MEMORY;
  } catch (const std::exception &error) {
    message = error.what();
  } catch (...) {
    message = "libtorch threw something that is not an exception";
  }
  return ATB_KIND_RUNTIME;
}

// An exception that libtorch rethrew as text has its backtrace inside the message.
void split_off_backtrace(Error &error) {
  size_t start =
      std::min(error.message.find("\nException raised from "), error.message.find("\nframe #0: "));
  if (start == std::string::npos)
    return;
  error.backtrace = error.message.substr(start + 1);
  error.message.erase(start);
}

void name_frames(Error &error) {
  try {
    if (error.exception)
      std::rethrow_exception(error.exception);
  } catch (const c10::Error &thrown) {
    std::string whole = thrown.what();
    size_t start = whole.rfind("Exception raised from ");
    start = start == std::string::npos ? whole.find("frame #0: ") : start;
    error.backtrace += start == std::string::npos ? "" : whole.substr(start);
  }
}

} // namespace

void fail(atb_error_kind kind, const std::string &message) {
  throw Failure(kind, message);
}

void note_error_place(const std::function<std::string()> &describe) noexcept try {
  if (error_place.empty())
    error_place = describe();
} catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch): the error goes without it
}

std::string take_error_place() noexcept {
  return std::exchange(error_place, {});
}

atb_error *capture_error(const char *function, const std::string &lacking) noexcept {
  std::string place = take_error_place();
  try {
    auto error = std::make_unique<Error>();
    atb_error_kind kind = describe_current(error->message, error->exception, error->cause);
    split_off_backtrace(*error);
    if (tells_of_no_memory(error->message))
      kind = ATB_KIND_OUT_OF_MEMORY;
    if (!lacking.empty() && kind != ATB_KIND_HANDLE) {
      kind = ATB_KIND_MISSING_BACKEND;
      error->message = "this libtorch (" TORCH_VERSION ") was built without the " + lacking +
                       " backend: " + error->message.substr(0, error->message.find('\n'));
      // The dispatcher goes on to guess at causes, and to list every backend that it has.
      error->message.erase(std::min(error->message.find(" This could be"), error->message.size()));
    }
    if (!place.empty())
      error->message.insert(std::min(error->message.find('\n'), error->message.size()),
                            " (in " + place + ")");
    bool has_backtrace = error->exception || !error->backtrace.empty();
    error->fields = {kind, function, error->message.c_str(), has_backtrace, error.get()};
    add_pressure(kErrorBytes);
    return &error.release()->fields;
  } catch (...) {
    return &no_memory;
  }
}

const char *error_backtrace(const atb_error *fields) noexcept {
  auto *error = static_cast<Error *>(fields->internal);
  try {
    std::call_once(error->named, name_frames, std::ref(*error));
  } catch (...) {
    return "";
  }
  return error->backtrace.c_str();
}

uint64_t error_cause(const atb_error *error, atb_trampoline lender) noexcept {
  const SharedLoan &cause = static_cast<Error *>(error->internal)->cause;
  return cause && cause->lender() == lender ? cause->token() : 0;
}

void free_error(atb_error *error) noexcept {
  delete static_cast<Error *>(error->internal);
  add_pressure(-kErrorBytes);
}

} // namespace atb
