#include "schema.h"

#include "../../functions/helpers.h"
#include "../../functions/stored_tensors.h"

namespace atb::program {
namespace {

// A parsed value takes some 100 bytes, however short its text.
constexpr int64_t kMostJsonValues = 16 << 20;

constexpr std::pair<int64_t, const char *> kDtypeCodes[] = {{1, "uint8"},
                                                            {2, "int8"},
                                                            {3, "int16"},
                                                            {4, "int32"},
                                                            {5, "int64"},
                                                            {6, "float16"},
                                                            {7, "float32"},
                                                            {8, "float64"},
                                                            {9, "complex32"},
                                                            {10, "complex64"},
                                                            {11, "complex128"},
                                                            {12, "bool"},
                                                            {13, "bfloat16"},
                                                            {28, "uint16"},
                                                            {29, "float8_e4m3fn"},
                                                            {30, "float8_e5m2"},
                                                            {31, "float8_e4m3fnuz"},
                                                            {32, "float8_e5m2fnuz"},
                                                            {33, "float8_e8m0fnu"},
                                                            {34, "uint32"},
                                                            {35, "uint64"}};

// The codes of these two start at 1.
constexpr at::Layout kLayouts[] = {at::kSparse,    at::kSparseCsr, at::kSparseCsc, at::kSparseBsr,
                                   at::kSparseBsc, at::kMkldnn,    at::kStrided};
constexpr at::MemoryFormat kMemoryFormats[] = {
    at::MemoryFormat::Contiguous, at::MemoryFormat::ChannelsLast, at::MemoryFormat::ChannelsLast3d,
    at::MemoryFormat::Preserve};

template <class E, size_t N>
E member_at(const E (&members)[N], const Json &code, const char *what) {
  int64_t number = integer_of(code);
  if (number < 1 || number > static_cast<int64_t>(N))
    refuse_content("there is no ", what, " number ", number);
  return members[number - 1];
}

template <class E, size_t N> Json code_in(const E (&members)[N], E member) {
  const E *found = std::find(members, members + N, member);
  if (found == members + N)
    refuse_content("torch.export has no name for ", member);
  return found - members + 1;
}

const Json &expecting(const Json &json, bool is_right, const char *what) {
  if (!is_right)
    refuse_content("it has a JSON ", json.type_name(), " where ", what, " belongs");
  return json;
}

} // namespace

Json parse_json(std::string_view text) try {
  auto starts_a_value = [](char letter) { return letter == ',' || letter == '[' || letter == '{'; };
  if (std::count_if(text.begin(), text.end(), starts_a_value) > kMostJsonValues)
    refuse_content("its JSON has more than the ", kMostJsonValues, " values that it may have");
  return Json::parse(text);
} catch (const Json::parse_error &error) {
  refuse_content("its JSON is damaged at byte ", error.byte);
} catch (const Json::exception &) {
  refuse_content("its JSON has a number that is out of range");
}

const Json &field_or_null(const Json &object, std::string_view key) {
  static const Json &null = *new Json;
  auto found =
      expecting(object, object.is_object() || object.is_null(), "an object").find(std::string(key));
  return found == object.end() ? null : *found;
}

const Json &field(const Json &object, std::string_view key) {
  const Json &found = field_or_null(object, key);
  if (found.is_null())
    refuse_content("its JSON lacks '", clipped(std::string(key)), "'");
  return found;
}

const Json::array_t &items_of(const Json &json) {
  static const Json::array_t &none = *new Json::array_t;
  return json.is_null()
             ? none
             : expecting(json, json.is_array(), "a list").get_ref<const Json::array_t &>();
}

const std::string &text_of(const Json &json) {
  return expecting(json, json.is_string(), "a string").get_ref<const std::string &>();
}

int64_t integer_of(const Json &json) {
  bool is_too_large = json.is_number_unsigned() && json.get<uint64_t>() > INT64_MAX;
  return expecting(json, json.is_number_integer() && !is_too_large, "an int64").get<int64_t>();
}

double real_of(const Json &json) {
  if (json == "Infinity" || json == "-Infinity" || json == "NaN")
    return json == "NaN" ? NAN : json == "Infinity" ? HUGE_VAL : -HUGE_VAL;
  return expecting(json, json.is_number(), "a number").get<double>();
}

bool flag_of(const Json &json) {
  return expecting(json, json.is_boolean(), "true or false").get<bool>();
}

std::pair<const std::string &, const Json &> variant_of(const Json &json) {
  auto only =
      expecting(json, json.is_object() && json.size() == 1, "an object with one key").begin();
  return {only.key(), only.value()};
}

std::string clipped(const std::string &text) {
  size_t end = std::min<size_t>(text.size(), 200);
  while (end < text.size() && (text[end] & 0xC0) == 0x80)
    end--;
  return end == text.size() ? text : text.substr(0, end) + "...";
}

at::ScalarType dtype_of(const Json &code) {
  for (const auto &[number, name] : kDtypeCodes)
    if (number == integer_of(code)) {
      if (auto dtype = runtime::dtype_named(name))
        return *dtype;
      refuse_content("libtorch " TORCH_VERSION " lacks the dtype ", name);
    }
  refuse_content("there is no dtype number ", integer_of(code));
}

at::Layout layout_of(const Json &code) {
  return member_at(kLayouts, code, "layout");
}

at::MemoryFormat memory_format_of(const Json &code) {
  return member_at(kMemoryFormats, code, "memory format");
}

c10::Device device_of(const Json &json) {
  const std::string &type = text_of(field(json, "type"));
  const Json &index = field_or_null(json, "index");
  try {
    return index.is_null() ? type : c10::str(type, ":", integer_of(index));
  } catch (const c10::Error &) {
    refuse_content("there is no device '", clipped(type), "' with that index");
  }
}

Json json_of(at::ScalarType dtype) {
  for (const auto &[number, name] : kDtypeCodes)
    if (runtime::dtype_name(dtype) == name)
      return number;
  refuse_content("torch.export has no name for ", runtime::dtype_name(dtype));
}

Json json_of(at::Layout layout) {
  return code_in(kLayouts, layout);
}

Json json_of(at::MemoryFormat format) {
  return code_in(kMemoryFormats, format);
}

Json json_of(c10::Device device) {
  return {{"type", c10::DeviceTypeName(device.type(), true)},
          {"index", device.has_index() ? Json(int{device.index()}) : Json()}};
}

Json json_of(double real) {
  return std::isnan(real)    ? Json("NaN")
         : !std::isinf(real) ? Json(real)
                             : Json(real > 0 ? "Infinity" : "-Infinity");
}

Json variant(const char *kind, Json value) {
  Json object;
  object[kind] = std::move(value);
  return object;
}

Json tensor_meta(at::ScalarType dtype, c10::Device device, Json sizes, Json strides, int64_t offset,
                 bool requires_grad) {
  return {{"dtype", json_of(dtype)},         {"device", json_of(device)},
          {"layout", json_of(at::kStrided)}, {"sizes", std::move(sizes)},
          {"strides", std::move(strides)},   {"storage_offset", variant("as_int", offset)},
          {"requires_grad", requires_grad}};
}

Json fixed_sizes(at::IntArrayRef sizes) {
  Json list = Json::array();
  for (int64_t size : sizes)
    list.push_back(variant("as_int", size));
  return list;
}

} // namespace atb::program
