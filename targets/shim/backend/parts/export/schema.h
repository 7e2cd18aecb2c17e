// What reading and writing the JSON of torch.export share. The major version of its schema is 8.
#pragma once

#include "../../functions/functions.h"

#include <nlohmann/json.hpp>

namespace atb::program {

using Json = nlohmann::json;

constexpr int64_t kSchemaMajor = 8;

// All of these throw std::invalid_argument on what they do not expect.

Json parse_json(std::string_view text);

const Json &field(const Json &object, std::string_view key);
const Json &field_or_null(const Json &object, std::string_view key);
const Json::array_t &items_of(const Json &json);
const std::string &text_of(const Json &json);
int64_t integer_of(const Json &json);
double real_of(const Json &json);
bool flag_of(const Json &json);

// A union is an object with one key.
std::pair<const std::string &, const Json &> variant_of(const Json &json);

// For text from a file, in a message.
std::string clipped(const std::string &text);

at::ScalarType dtype_of(const Json &code);
at::Layout layout_of(const Json &code);
at::MemoryFormat memory_format_of(const Json &code);
c10::Device device_of(const Json &json);

Json json_of(at::ScalarType dtype);
Json json_of(at::Layout layout);
Json json_of(at::MemoryFormat format);
Json json_of(c10::Device device);
Json json_of(double real);

Json variant(const char *kind, Json value);

// The description of a dense tensor. Each size and stride is a variant.
Json tensor_meta(at::ScalarType dtype, c10::Device device, Json sizes, Json strides, int64_t offset,
                 bool requires_grad);
Json fixed_sizes(at::IntArrayRef sizes);

} // namespace atb::program
