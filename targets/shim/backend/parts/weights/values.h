// From a pickle's nodes to the values that a host gets.
#pragma once

#include "pickle.h"
#include "rebuild.h"

namespace atb::weights {

// An instance of an unknown class is a dict, with the name of its class under this key.
constexpr char kClassKey[] = "__class__";

// Gives what a persistent id stands for.
using Resolve = std::function<IValue(const Node &id)>;

// Long byte strings are moved out of the pickle, so it can be used once.
IValue value_of(Pickle &pickle, Loading &loading, const Resolve &resolve);

// A key or an index, as part of a dotted name.
std::string spell_key(const IValue &key);

} // namespace atb::weights
