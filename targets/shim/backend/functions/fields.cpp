#include "fields.h"

namespace atb::runtime {

std::string field_key(const std::string &field) {
  auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  std::string key;
  for (size_t i = 0; i < field.size(); i++) {
    bool starts_word = i && is_upper(field[i]) && field[i - 1] != '_' &&
                       (!is_upper(field[i - 1]) || is_lower(field[i + 1]));
    key.append(starts_word, '_');
    key += is_upper(field[i]) ? static_cast<char>(field[i] - 'A' + 'a') : field[i];
  }
  return key;
}

} // namespace atb::runtime
