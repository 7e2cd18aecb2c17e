#include "matching.h"

#include <ATen/core/jit_type.h>

#include <numeric>

namespace atb {
namespace {

using Arguments = std::vector<c10::Argument>;

c10::TypeKind plain_kind(const c10::Type &type) {
  switch (type.kind()) {
  case c10::TypeKind::SymIntType:
    return c10::TypeKind::IntType;
  case c10::TypeKind::SymBoolType:
    return c10::TypeKind::BoolType;
  case c10::TypeKind::SymFloatType:
    return c10::TypeKind::FloatType;
  default:
    return type.kind();
  }
}

bool same_values(const c10::TypePtr &a, const c10::TypePtr &b) {
  auto a_parts = a->containedTypes(), b_parts = b->containedTypes();
  return plain_kind(*a) == plain_kind(*b) &&
         std::equal(a_parts.begin(), a_parts.end(), b_parts.begin(), b_parts.end(), same_values);
}

c10::TypePtr without_none(const c10::TypePtr &type) {
  return type->kind() == c10::TypeKind::OptionalType ? type->containedType(0) : type;
}

// A name that is a word of Python gets an underscore sooner or later.
std::string bare_name(const c10::Argument &argument) {
  return argument.name().substr(0, argument.name().find_last_not_of('_') + 1);
}

// Whether None may be passed is decided at each call. Old releases wrote to some arguments without
// saying so, but a write that the binding does not declare would surprise its caller.
bool can_pass(const c10::Argument &ours, const c10::Argument &theirs) {
  return same_values(without_none(ours.real_type()), without_none(theirs.real_type())) &&
         (is_written(ours) || !is_written(theirs));
}

bool same_results(const c10::FunctionSchema &ours, const c10::FunctionSchema &theirs) {
  return std::equal(ours.returns().begin(), ours.returns().end(), theirs.returns().begin(),
                    theirs.returns().end(), [&](const auto &a, const auto &b) {
                      return same_values(a.real_type(), b.real_type()) &&
                             hands_back_argument(ours, a) == hands_back_argument(theirs, b) &&
                             (a.name().empty() || b.name().empty() || bare_name(a) == bare_name(b));
                    });
}

bool same_types(const Arguments &a, const Arguments &b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const auto &x, const auto &y) {
    return *x.type() == *y.type() && is_written(x) == is_written(y);
  });
}

} // namespace

std::optional<Sources> match_by_position(const c10::FunctionSchema &ours,
                                         const c10::FunctionSchema &theirs) {
  if (!same_types(ours.arguments(), theirs.arguments()) ||
      !same_types(ours.returns(), theirs.returns()))
    return std::nullopt;
  Sources sources(theirs.arguments().size());
  std::iota(sources.begin(), sources.end(), 0);
  return sources;
}

std::optional<Sources> match_by_name(const c10::FunctionSchema &ours,
                                     const c10::FunctionSchema &theirs) {
  const Arguments &given = ours.arguments();
  Sources sources;
  for (const c10::Argument &wanted : theirs.arguments()) {
    auto found = std::find_if(given.begin(), given.end(),
                              [&](const auto &each) { return each.name() == wanted.name(); });
    if (found == given.end())
      found = std::find_if(given.begin(), given.end(),
                           [&](const auto &each) { return bare_name(each) == bare_name(wanted); });
    if (found == given.end() ? !wanted.default_value() : !can_pass(*found, wanted))
      return std::nullopt;
    sources.push_back(found == given.end() ? kItsDefault : static_cast<int>(found - given.begin()));
  }
  for (size_t i = 0; i < given.size(); i++) {
    auto uses = std::count(sources.begin(), sources.end(), static_cast<int>(i));
    if (uses > 1 || (uses == 0 && !given[i].default_value()))
      return std::nullopt;
  }
  return same_results(ours, theirs) ? std::optional(sources) : std::nullopt;
}

} // namespace atb
