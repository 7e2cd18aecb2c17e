// Replays the calls that record.py made in PyTorch, and expects the same bits. encoding.py
// describes the file.
#include "encoding.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>

namespace conformance {
namespace {

std::string differ(const c10::IValue &got, const c10::IValue &want, bool with_values) {
  if (got.tagKind() != want.tagKind() && !(got.isList() && want.isList()))
    return "is a " + got.tagKind() + ", not a " + want.tagKind();
  if (got.isList()) {
    auto a = got.toListRef(), b = want.toListRef();
    for (size_t i = 0; i < a.size() && a.size() == b.size(); i++)
      if (std::string problem = differ(a[i], b[i], with_values); !problem.empty())
        return c10::str("[", i, "] ", problem);
    return a.size() == b.size() ? "" : c10::str("has ", a.size(), " items, not ", b.size());
  }
  if (!got.isTensor())
    return c10::str(got) == c10::str(want) ? "" : c10::str("is ", got, ", not ", want);
  const at::Tensor &a = got.toTensor(), &b = want.toTensor();
  if (a.device() != b.device())
    return c10::str("is on ", a.device(), ", not ", b.device());
  if (a.scalar_type() != b.scalar_type() || a.sizes() != b.sizes() || a.strides() != b.strides())
    return c10::str("is ", a.scalar_type(), a.sizes(), a.strides(), ", not ", b.scalar_type(),
                    b.sizes(), b.strides());
  return !with_values || bytes_of(a) == bytes_of(b) ? "" : "has other values";
}

class ReplaySession : public Session {
public:
  explicit ReplaySession(const std::string &path) : decoder_(path) {
    at::set_num_threads(1);
    if (const char *device = getenv("ATB_DEVICE"); device && strcmp(device, "cpu") != 0)
      at::globalContext().setDeterministicAlgorithms(true, true); // as record.py does
  }

  Request next() override {
    if (decoder_.at_end())
      return {};
    auto call = decoder_.record().toList();
    Request request{name_ = call.get(0).toStringRef(), {}};
    arguments_ = call.get(2);
    for (size_t i = 0; i < arguments_.toListRef().size(); i++)
      request.arguments[call.get(1).toListRef()[i].toStringRef()] = arguments_.toListRef()[i];
    expected_ = decoder_.record().toListRef().vec();
    calls_++;
    at::manual_seed(0);
    return request;
  }

  std::string judge(const Outcome &outcome) override {
    int64_t kind = expected_[0].toInt();
    const std::string &message = expected_[1].toStringRef();
    if (kind >= 0) {
      errors_++;
      return outcome.error_kind == kind && outcome.message.rfind(message, 0) == 0
                 ? ""
                 : c10::str("expected error ", kind, " '", message, "', got ", outcome.error_kind,
                            " '", outcome.message, "'");
    }
    if (outcome.error_kind >= 0)
      return "failed with: " + outcome.message;
    bool with_values = expected_[4].toBool();
    (with_values ? exact_ : shapes_only_).insert(name_);
    for (const c10::IValue &argument : arguments_.toListRef())
      if (argument.isTensor())
        dtypes_.insert(argument.toTensor().scalar_type());
    std::string problem = differ(make_list(outcome.results), expected_[2], with_values);
    if (!problem.empty())
      return "result " + problem;
    problem = differ(arguments_, expected_[3], with_values);
    return problem.empty() ? "" : "afterwards, argument " + problem;
  }

  std::string summary(const std::set<std::string> &wrong) override {
    for (const std::string &name : wrong)
      exact_.erase(name);
    return c10::str(exact_.size(), " overloads replayed bit for bit, ", shapes_only_.size(),
                    " by shape and dtype, ", wrong.size(), " mismatched; ", calls_, " calls, ",
                    errors_, " of them errors; ", dtypes_.size(), " dtypes");
  }

private:
  Decoder decoder_;
  std::string name_;
  c10::IValue arguments_;
  std::vector<c10::IValue> expected_; // error kind, message, results, arguments after, with values
  std::set<std::string> exact_, shapes_only_;
  std::set<at::ScalarType> dtypes_;
  size_t calls_ = 0, errors_ = 0;
};

} // namespace

std::unique_ptr<Session> replay_session(const std::string &path) {
  return std::make_unique<ReplaySession>(path);
}

} // namespace conformance
