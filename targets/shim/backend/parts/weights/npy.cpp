#include "npy.h"

#include "../../../system/compiler.h"
#include "literals.h"

#include <algorithm>

namespace atb::weights {
namespace {

// The header is a Python dict with three keys, as source code.
class HeaderParser {
public:
  explicit HeaderParser(std::string text) : text_(std::move(text)) {}

  NpyHeader parse() {
    NpyHeader header;
    unsigned seen = 0;
    for (expect("{"); !take("}"); take(",")) {
      std::string key = quoted();
      expect(":");
      if (key == "descr") {
        header.type = take("[") ? read_fields(header, "", 0) : type_for(header);
        seen |= 1;
      } else if (key == "fortran_order") {
        header.is_column_major = flag();
        seen |= 2;
      } else if (key == "shape") {
        header.shape = sizes();
        seen |= 4;
      } else {
        refuse_content("the array's header has the unknown key '", key, "'");
      }
    }
    if (seen != 7)
      refuse_content("the array's header lacks its type, its order or its shape");
    return header;
  }

private:
  bool take(std::string_view word) {
    at_ = std::min(text_.find_first_not_of(" \t\n", at_), text_.size());
    bool is_next = text_.compare(at_, word.size(), word) == 0;
    at_ += is_next ? word.size() : 0;
    return is_next;
  }

  void expect(std::string_view word) {
    if (!take(word))
      refuse_content("the array's header lacks ", word, " at its byte ", at_);
  }

  std::string up_to(size_t end) {
    size_t start = at_;
    at_ = std::min(end, text_.size());
    return text_.substr(start, at_ - start);
  }

  std::string quoted() {
    const char *quote = take("\"") ? "\"" : "'";
    if (*quote == '\'')
      expect(quote);
    std::string text = up_to(text_.find(quote, at_));
    expect(quote);
    return as_utf8(text);
  }

  std::string type_for(NpyHeader &header) {
    std::string type = quoted();
    header.has_objects |= type.size() > 1 && type[1] == 'O';
    return type;
  }

  // Each is (name, type) or (name, type, shape), and its type may be such a list in turn.
  std::string read_fields(NpyHeader &header, const std::string &prefix, int depth) {
    constexpr int kDeepestRecord = 16;
    for (; !take("]"); take(",")) {
      expect("(");
      bool has_title = take("(");
      if (has_title) {
        quoted();
        expect(",");
      }
      std::string name = prefix + quoted();
      if (has_title)
        expect(")");
      expect(",");
      if (depth < kDeepestRecord && take("[")) {
        read_fields(header, name + ".", depth + 1);
      } else {
        NpyField field{name, type_for(header), {}};
        if (take(","))
          field.shape = sizes();
        field.bytes = bytes_of(field);
        header.fields.push_back(std::move(field));
      }
      expect(")");
    }
    return "records";
  }

  // A type has its size after its letter, in characters of four bytes for text.
  static int64_t bytes_of(const NpyField &field) {
    int64_t bytes = 0;
    std::string digits = field.type.substr(std::min<size_t>(2, field.type.size()));
    digits.erase(std::min(digits.find('['), digits.size()));
    bool fits = digits.empty() || parse_integer(digits, bytes);
    fits =
        fits && bytes >= 0 && !atb_mul_overflows(bytes, field.type.find('U') == 1 ? 4 : 1, &bytes);
    for (int64_t extent : field.shape)
      fits = fits && !atb_mul_overflows(bytes, extent, &bytes);
    if (!fits)
      refuse_content("the field '", field.name, "' is too large");
    return bytes;
  }

  bool flag() {
    if (take("True"))
      return true;
    expect("False");
    return false;
  }

  std::vector<int64_t> sizes() {
    std::vector<int64_t> shape;
    for (expect("("); !take(")"); take(",")) {
      if (!parse_integer(up_to(text_.find_first_not_of("0123456789", at_)), shape.emplace_back()))
        refuse_content("the array's shape is too large");
      take("L"); // Python 2
    }
    return shape;
  }

  std::string text_;
  size_t at_ = 0;
};

} // namespace

NpyHeader read_npy_header(MemberReader &reader) {
  constexpr uint64_t kLongestHeader = 1 << 20;
  if (reader.take(kNpySign.size()) != kNpySign)
    refuse_content("it is not a NumPy array");
  int version = static_cast<uint8_t>(reader.take(2)[0]);
  if (version < 1 || version > 3)
    refuse_content("the array's format is version ", version, ", and 3 is the last that is known");
  uint64_t length = 0;
  for (int i = 0; i < (version == 1 ? 2 : 4); i++)
    length |= uint64_t{static_cast<uint8_t>(reader.take(1)[0])} << 8 * i;
  if (length > kLongestHeader)
    refuse_content("the array's header has ", length, " bytes; the limit is ", kLongestHeader);
  return HeaderParser(reader.take(length)).parse();
}

std::string dtype_of_numpy(const std::string &type) {
  constexpr std::pair<const char *, const char *> kTypes[] = {
      {"b1", "bool"},      {"i1", "int8"},       {"i2", "int16"},   {"i4", "int32"},
      {"i8", "int64"},     {"u1", "uint8"},      {"u2", "uint16"},  {"u4", "uint32"},
      {"u8", "uint64"},    {"f2", "float16"},    {"f4", "float32"}, {"f8", "float64"},
      {"c8", "complex64"}, {"c16", "complex128"}};
  std::string code = type.substr(type.find_first_of("<>|=") == 0);
  for (const auto &[numpy, torch] : kTypes)
    if (code == numpy)
      return torch;
  return "";
}

} // namespace atb::weights
