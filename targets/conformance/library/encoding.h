// Reads the format that encoding.py describes.
#pragma once

#include "session.h"

#include <ATen/ops/empty.h>

#include <fstream>

namespace conformance {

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
    return rest.at(3) ? read.requires_grad_() : read;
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
    case 'l':
      return make_list(items());
    case 'u':
      return c10::ivalue::Tuple::create(items());
    default:
      TORCH_CHECK(tag == 'm', "unknown tag ", tag);
      c10::impl::GenericDict dict(c10::AnyType::get(), c10::AnyType::get());
      std::vector<c10::IValue> flat = items();
      for (size_t i = 0; i < flat.size(); i += 2)
        dict.insert(flat[i], flat[i + 1]);
      return dict;
    }
  }

  std::vector<c10::IValue> items() {
    std::vector<c10::IValue> read(number<int64_t>());
    std::generate(read.begin(), read.end(), [&] { return value(); });
    return read;
  }

  std::ifstream file_;
  std::vector<at::Storage> storages_;
};

inline std::string bytes_of(const at::Tensor &tensor) {
  at::Tensor plain =
      at::empty(tensor.sizes(), tensor.options().device(c10::kCPU)).copy_(tensor.cpu());
  return {plain.numel() ? static_cast<const char *>(plain.data_ptr()) : "", plain.nbytes()};
}

} // namespace conformance
