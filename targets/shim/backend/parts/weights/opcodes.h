// A pickle's instructions. A digit is the width of the number or the length that follows, Text
// means that a line follows, and Old ones are Python 2's.
#pragma once

#include <cstdint>

namespace atb::weights {

// clang-format off
enum class Opcode : uint8_t {
  None = 'N', True = 0x88, False = 0x89,
  IntText = 'I', Int1 = 'K', Int2 = 'M', Int4 = 'J', LongText = 'L', Long1 = 0x8a, Long4 = 0x8b,
  FloatText = 'F', Float = 'G',
  StringText = 'V', String1 = 0x8c, String4 = 'X', String8 = 0x8d,
  OldStringText = 'S', OldString1 = 'U', OldString4 = 'T',
  Bytes1 = 'C', Bytes4 = 'B', Bytes8 = 0x8e, ByteArray8 = 0x96, NextBuffer = 0x97, ReadOnly = 0x98,
  Name = 'c', StackName = 0x93, Extension1 = 0x82, Extension2 = 0x83, Extension4 = 0x84,

  EmptyList = ']', List = 'l', Append = 'a', Appends = 'e',
  EmptyTuple = ')', Tuple = 't', Tuple1 = 0x85, Tuple2 = 0x86, Tuple3 = 0x87,
  EmptyDict = '}', Dict = 'd', SetItem = 's', SetItems = 'u',
  EmptySet = 0x8f, AddItems = 0x90, FrozenSet = 0x91,
  Reduce = 'R', New = 0x81, NewWithKeywords = 0x92, OldObject = 'o', OldInstance = 'i', Build = 'b',
  PersistentText = 'P', Persistent = 'Q',

  Protocol = 0x80, Frame = 0x95, Stop = '.', Mark = '(', Pop = '0', PopMarked = '1', Duplicate = '2',
  PutText = 'p', Put1 = 'q', Put4 = 'r', Memoize = 0x94, GetText = 'g', Get1 = 'h', Get4 = 'j',
};
// clang-format on

} // namespace atb::weights
