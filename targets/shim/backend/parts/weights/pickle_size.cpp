// Counts a pickle's values without making them, so that one past the limit costs no memory.
#include "opcodes.h"
#include "pickle.h"

namespace atb::weights {
namespace {

// Skips the instruction's operands, and returns whether it makes or remembers a value.
// clang-format off
bool skip_instruction(Opcode code, Cursor &in) {
  using Op = Opcode;
  switch (code) {
  case Op::Int1: case Op::Extension1: case Op::Put1: case Op::Get1: in.skip(1); break;
  case Op::Int2: case Op::Extension2: in.skip(2); break;
  case Op::Int4: case Op::Extension4: case Op::Put4: case Op::Get4: in.skip(4); break;
  case Op::Float: in.skip(8); break;
  case Op::Long1: case Op::String1: case Op::OldString1: case Op::Bytes1:
    in.skip(in.number(1)); break;
  case Op::Long4: case Op::String4: case Op::OldString4: case Op::Bytes4:
    in.skip(in.number(4)); break;
  case Op::String8: case Op::Bytes8: case Op::ByteArray8: in.skip(in.number(8)); break;
  case Op::Name: case Op::OldInstance: in.line(); [[fallthrough]];
  case Op::IntText: case Op::LongText: case Op::FloatText: case Op::StringText:
  case Op::OldStringText: case Op::PersistentText: case Op::PutText: case Op::GetText:
    in.line(); break;
  case Op::Protocol: in.skip(1); return false;
  case Op::Frame: in.skip(8); return false;
  case Op::Append: case Op::Appends: case Op::SetItem: case Op::SetItems:
  case Op::AddItems: case Op::Build: case Op::Pop: case Op::PopMarked:
  case Op::ReadOnly: return false;
  default: break;
  }
  return true;
}
// clang-format on

} // namespace

bool has_too_many_values(Cursor in) try {
  if (in.left() <= kMostValues)
    return false;
  for (uint64_t values = 0; values <= kMostValues;) {
    auto code = static_cast<Opcode>(in.byte());
    if (code == Opcode::Stop)
      return false;
    values += skip_instruction(code, in);
  }
  return true;
} catch (const std::invalid_argument &) {
  return false; // reading it will say where it is damaged
}

} // namespace atb::weights
