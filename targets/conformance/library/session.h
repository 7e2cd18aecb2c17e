// A session is a series of calls for a driver to make, and what is done with their outcomes.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/core/ivalue.h>

#include <map>
#include <memory>
#include <set>
#include <string>

namespace conformance {

struct Request {
  std::string name; // empty at the end
  std::map<std::string, c10::IValue> arguments;
};

struct Outcome {
  std::vector<c10::IValue> results; // or the arguments of a callback
  int64_t error_kind = -1;          // -1 if the call succeeded
  std::string message;
  int64_t callback = -1; // the token of one that has been entered, while the call goes on
};

class Session {
public:
  virtual ~Session() = default;
  virtual Request next() = 0;

  // Says what is wrong with the outcome of the last request, or returns "".
  virtual std::string judge(const Outcome &outcome) = 0;

  // `wrong` has the operators that had a mismatch.
  virtual std::string summary(const std::set<std::string> &wrong) = 0;
};

// `path` has one schema a line; only the names are taken from it.
std::unique_ptr<Session> argument_session(const std::string &path);

// For a binding from another release than this libtorch. The first line of `path` is that
// release, and the rest are its schemas.
std::unique_ptr<Session> adapted_session(const std::string &path);

// `path` is what record.py wrote.
std::unique_ptr<Session> replay_session(const std::string &path);

// Passes requests and outcomes between the driver and binding.py, through the pipes in a folder.
std::unique_ptr<Session> relay_session(const std::string &folder);

inline c10::IValue make_list(const std::vector<c10::IValue> &items) {
  c10::impl::GenericList list(c10::AnyType::get());
  for (const c10::IValue &item : items)
    list.push_back(item);
  return list;
}

} // namespace conformance
