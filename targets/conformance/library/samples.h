// Made-up values for the argument check, and a spelling of values by which to compare them.
#pragma once

#include "session.h"

#include <ATen/core/function_schema.h>

namespace conformance {

struct Sample {
  c10::IValue sent;     // as the protocol gives it to the driver
  c10::IValue received; // as libtorch should then see it
};

// No two values from one Sampler are equal, as far as their types allow.
class Sampler {
public:
  // `variation` shifts the kinds of Scalars. A Dimname must be an identifier.
  Sampler(int variation, bool plain_strings)
      : variation_(variation), plain_strings_(plain_strings) {}

  // A value that is not None, and not the default. `flag` is the value if the type is bool.
  Sample make(const c10::Argument &argument, bool flag);

private:
  Sample make(const c10::Argument &argument, const c10::TypePtr &type, bool flag);
  Sample make_list_of(const c10::Argument &argument, const c10::TypePtr &element, bool flag);
  c10::IValue make_plain(const c10::Argument &argument, const c10::TypePtr &type, bool flag);

  int variation_;
  bool plain_strings_;
  int64_t count_ = 0;
};

c10::TypePtr without_optional(const c10::TypePtr &type);

// A tensor or a storage is spelled by its identity, and a number by its kind and all its bits.
std::string spell(const c10::IValue &value);

} // namespace conformance
