// Replays the calls that record.py made in PyTorch, and expects the same bits. encoding.py
// describes the file.
#include "plan.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>

#include <fstream>

namespace conformance {
namespace {

class Decoder {
public:
  explicit Decoder(const std::string &path) : file_(path, std::ios::binary) {
    TORCH_CHECK(file_.good(), "cannot read ", path);
    file_.exceptions(std::ios::failbit);
  }

  bool at_end() { return file_.peek() == EOF; }

  c10::IValue record() {
    storages_.clear();
    return value();
  }

private:
  template <class T> T number() {
    T read{};
    file_.read(reinterpret_cast<char *>(&read), sizeof read);
    return read;
  }

  std::string text() {
    std::string read(number<int64_t>(), '\0');
    file_.read(read.data(), static_cast<std::streamsize>(read.size()));
    return read;
  }

  std::vector<int64_t> integers() {
    std::vector<int64_t> read(number<int64_t>());
    std::generate(read.begin(), read.end(), [&] { return number<int64_t>(); });
    return read;
  }

  at::Tensor tensor() {
    c10::Device device(text());
    at::Tensor read =
        at::empty({0}, at::device(device).dtype(static_cast<at::ScalarType>(number<int64_t>())));
    auto storage = static_cast<size_t>(number<int64_t>());
    if (storage == storages_.size()) {
      at::Tensor bytes = at::empty({number<int64_t>()}, at::kByte);
      file_.read(static_cast<char *>(bytes.data_ptr()), bytes.numel());
      storages_.push_back(bytes.to(device).storage());
    }
    std::vector<int64_t> sizes = integers(), strides = integers(), rest = integers();
    read.set_(storages_.at(storage), rest.at(0), sizes, strides);
    read._set_conj(rest.at(1));
    read._set_neg(rest.at(2));
    return read;
  }

  c10::IValue value() {
    switch (char tag = number<char>()) {
    case 'n':
      return {};
    case 'b':
      return number<int64_t>() != 0;
    case 'i':
      return number<int64_t>();
    case 'f':
      return number<double>();
    case 'c':
      return number<c10::complex<double>>();
    case 's':
      return text();
    case 'd':
      return c10::Device(text());
    case 't':
      return tensor();
    default:
      TORCH_CHECK(tag == 'l', "unknown tag ", tag);
      std::vector<c10::IValue> items(number<int64_t>());
      std::generate(items.begin(), items.end(), [&] { return value(); });
      return make_list(items);
    }
  }

  std::ifstream file_;
  std::vector<at::Storage> storages_;
};

std::string bytes_of(const at::Tensor &tensor) {
  at::Tensor plain = at::empty(tensor.sizes(), tensor.options().device(c10::kCPU)).copy_(tensor);
  return {plain.numel() ? static_cast<const char *>(plain.data_ptr()) : "", plain.nbytes()};
}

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

class ReplayPlan : public Plan {
public:
  explicit ReplayPlan(const std::string &path) : decoder_(path) { at::set_num_threads(1); }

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

std::unique_ptr<Plan> replay_plan(const std::string &path) {
  return std::make_unique<ReplayPlan>(path);
}

} // namespace conformance
