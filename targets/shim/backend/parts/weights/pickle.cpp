#include "pickle.h"

#include "../../../system/compiler.h"
#include "literals.h"
#include "opcodes.h"

#include <cstring>
#include <map>

namespace atb::weights {
namespace {

// Python 2 and NumPy 2 have other names for the same modules.
std::string usual_name(std::string module, const std::string &name) {
  constexpr std::pair<std::string_view, const char *> kRenamed[] = {
      {"__builtin__", "builtins"}, {"copy_reg", "copyreg"}, {"numpy._core", "numpy.core"}};
  for (const auto &[other, usual] : kRenamed)
    if (module.compare(0, other.size(), other) == 0)
      module.replace(0, other.size(), usual);
  return as_utf8(module + "." + name);
}

[[noreturn]] void refuse_size() {
  refuse_content("it has more than ", kMostValues, " values, which is the limit");
}

class Machine {
public:
  Machine(Cursor &cursor, Pickle &pickle) : in_(cursor), pickle_(pickle) {}

  Node *run() {
    for (;;) {
      uint64_t start = in_.position();
      try {
        auto code = static_cast<Opcode>(in_.byte());
        if (code == Opcode::Stop)
          return pop();
        if (!push_literal(code) && !build(code) && !arrange(code))
          refuse_content("there is no opcode ", static_cast<int>(code));
      } catch (const std::invalid_argument &problem) {
        refuse_content("the pickle cannot be read at byte ", start, ": ", problem.what());
      }
    }
  }

private:
  using Nodes = std::vector<Node *>;

  // clang-format off
  bool push_literal(Opcode code) {
    switch (code) {
    case Opcode::None: push_common(none_, Node::kNone, 0); break;
    case Opcode::True: push_common(flags_[1], Node::kBool, 1); break;
    case Opcode::False: push_common(flags_[0], Node::kBool, 0); break;
    case Opcode::IntText:
    case Opcode::LongText: push_digits(in_.line()); break;
    case Opcode::Int1: push_integer(in_.byte()); break;
    case Opcode::Int2: push_integer(static_cast<int64_t>(in_.number(2))); break;
    case Opcode::Int4: push_integer(static_cast<int32_t>(in_.number(4))); break;
    case Opcode::Long1: push_digits(to_decimal(counted(1))); break;
    case Opcode::Long4: push_digits(to_decimal(counted(4))); break;
    case Opcode::FloatText: push_float(parse_float(in_.line())); break;
    case Opcode::Float: push_float_bits(atb_swap_bytes(in_.number(8))); break;
    case Opcode::StringText: push_string(parse_unicode(in_.line())); break;
    case Opcode::String1: push_string(counted(1)); break;
    case Opcode::String4: push_string(counted(4)); break;
    case Opcode::String8: push_string(counted(8)); break;
    case Opcode::OldStringText: push_old_string(parse_quoted(in_.line())); break;
    case Opcode::OldString1: push_old_string(counted(1)); break;
    case Opcode::OldString4: push_old_string(counted(4)); break;
    case Opcode::Bytes1: push_text(Node::kBytes, counted(1)); break;
    case Opcode::Bytes4: push_text(Node::kBytes, counted(4)); break;
    case Opcode::Bytes8:
    case Opcode::ByteArray8: push_text(Node::kBytes, counted(8)); break;
    case Opcode::Name: push_written_name(); break;
    case Opcode::Extension1: push_extension(1); break;
    case Opcode::Extension2: push_extension(2); break;
    case Opcode::Extension4: push_extension(4); break;
    case Opcode::NextBuffer: refuse_content("its buffers were saved apart from it");
    default: return false;
    }
    return true;
  }

  bool build(Opcode code) {
    switch (code) {
    case Opcode::EmptyList:
    case Opcode::EmptySet: push(Node::kList); break;
    case Opcode::EmptyTuple: push(Node::kTuple); break;
    case Opcode::EmptyDict: push(Node::kDict); break;
    case Opcode::List:
    case Opcode::FrozenSet: push(Node::kList, pop_marked()); break;
    case Opcode::Tuple: push(Node::kTuple, pop_marked()); break;
    case Opcode::Tuple1: push(Node::kTuple, pop(1)); break;
    case Opcode::Tuple2: push(Node::kTuple, pop(2)); break;
    case Opcode::Tuple3: push(Node::kTuple, pop(3)); break;
    case Opcode::Dict: push(Node::kDict, paired(pop_marked())); break;
    case Opcode::Append: add(Node::kList, pop(1)); break;
    case Opcode::Appends:
    case Opcode::AddItems: add(Node::kList, pop_marked()); break;
    case Opcode::SetItem: add(Node::kDict, pop(2)); break;
    case Opcode::SetItems: add(Node::kDict, paired(pop_marked())); break;
    case Opcode::StackName: push_stacked_name(pop(2)); break;
    case Opcode::Reduce:
    case Opcode::New: push_object(pop(2)); break;
    case Opcode::NewWithKeywords: push_object(pop(3)); break;
    case Opcode::OldObject: push_old_object(pop_marked()); break;
    case Opcode::OldInstance: push_old_instance(pop_marked()); break;
    case Opcode::Build: set_state(pop()); break;
    case Opcode::PersistentText: push_string(in_.line()); [[fallthrough]];
    case Opcode::Persistent: push(Node::kPersistent, pop(1)); break;
    default: return false;
    }
    return true;
  }

  bool arrange(Opcode code) {
    switch (code) {
    case Opcode::Protocol: check_protocol(in_.byte()); break;
    case Opcode::Frame: in_.skip(8); break;
    case Opcode::ReadOnly: break;
    case Opcode::Mark: count(); marks_.push_back(stack_.size()); break;
    case Opcode::Pop: height() ? pop(1) : pop_marked(); break;
    case Opcode::PopMarked: pop_marked(); break;
    case Opcode::Duplicate: push_again(top()); break;
    case Opcode::PutText: put(written_index()); break;
    case Opcode::Put1: put(in_.byte()); break;
    case Opcode::Put4: put(in_.number(4)); break;
    case Opcode::Memoize: put(memo_.size() + scattered_memo_.size()); break;
    case Opcode::GetText: get(written_index()); break;
    case Opcode::Get1: get(in_.byte()); break;
    case Opcode::Get4: get(in_.number(4)); break;
    default: return false;
    }
    return true;
  }
  // clang-format on

  static void check_protocol(int protocol) {
    if (protocol > 5)
      refuse_content("its protocol is ", protocol, ", and 5 is the last that is known");
  }

  void count(uint64_t more = 1) {
    if ((values_ += more) > kMostValues)
      refuse_size();
  }

  std::string counted(int width) { return in_.take(in_.number(width)); }

  Node &make(Node::Kind kind) {
    count();
    Node &node = pickle_.nodes.emplace_back();
    node.kind = kind;
    if (kind >= Node::kDigits)
      node.value.body = &pickle_.bodies.emplace_back();
    return node;
  }

  Node &push(Node::Kind kind) { return *stack_.emplace_back(&make(kind)); }
  void push(Node::Kind kind, Nodes items) { push(kind).value.body->items = std::move(items); }

  // One node serves for every use of such a value.
  void push_common(Node *&common, Node::Kind kind, int64_t value) {
    if (common)
      count();
    else
      (common = &make(kind))->value.integer = value;
    stack_.push_back(common);
  }

  void push_again(Node *node) {
    count();
    node->is_shared = true;
    stack_.push_back(node);
  }

  void push_integer(int64_t value) {
    if (value >= 0 && value < static_cast<int64_t>(std::size(bytes_)))
      push_common(bytes_[value], Node::kInteger, value);
    else
      push(Node::kInteger).value.integer = value;
  }

  void push_float(double value) { push(Node::kFloat).value.real = value; }
  void push_float_bits(uint64_t bits) {
    memcpy(&push(Node::kFloat).value.real, &bits, sizeof bits);
  }
  void push_text(Node::Kind kind, std::string text) {
    push(kind).value.body->text = std::move(text);
  }
  void push_string(std::string text) { push_text(Node::kString, as_utf8(std::move(text))); }

  void push_old_string(std::string text) {
    Node::Kind kind = is_utf8(text) ? Node::kString : Node::kBytes;
    push_text(kind, std::move(text));
  }

  void push_digits(std::string digits) {
    if (!digits.empty() && digits.back() == 'L')
      digits.pop_back();
    if (int64_t value = 0; parse_integer(digits, value))
      push(digits == "00" || digits == "01" ? Node::kBool : Node::kInteger).value.integer = value;
    else
      push_text(Node::kDigits, digits);
  }

  void push_written_name() {
    std::string module = in_.line();
    push_text(Node::kName, usual_name(module, in_.line()));
  }

  // The two may come from the memo, so their copy counts against the limit.
  void push_stacked_name(const Nodes &parts) {
    if (parts[0]->kind != Node::kString || parts[1]->kind != Node::kString)
      refuse_content("a name is not made of strings");
    count((parts[0]->text().size() + parts[1]->text().size()) / 16);
    push_text(Node::kName, usual_name(parts[0]->text(), parts[1]->text()));
  }

  void push_extension(int width) {
    push_text(Node::kName, "copyreg.extension" + std::to_string(in_.number(width)));
  }

  void push_object(Nodes parts) {
    if (parts[Node::kArguments]->kind != Node::kTuple)
      refuse_content("an object's arguments are not a tuple");
    parts.resize(Node::kPartCount);
    push(Node::kObject, std::move(parts));
  }

  void push_old_object(const Nodes &parts) {
    if (parts.empty())
      refuse_content("an object has no class");
    Node &arguments = make(Node::kTuple);
    arguments.value.body->items.assign(parts.begin() + 1, parts.end());
    push_object({parts[0], &arguments});
  }

  void push_old_instance(Nodes parts) {
    push_written_name();
    parts.insert(parts.begin(), pop());
    push_old_object(parts);
  }

  void set_state(Node *state) {
    if (top()->kind != Node::kObject)
      refuse_content("what is given a state is not an object");
    top()->value.body->items[Node::kState] = state;
  }

  void add(Node::Kind kind, const Nodes &items) {
    Node *target = top();
    if (target->kind == Node::kObject) {
      Node *&part =
          target->value.body->items[kind == Node::kList ? Node::kAppended : Node::kEntries];
      target = part = part ? part : &make(kind);
    }
    if (target->kind != kind)
      refuse_content("items are added to what is not a ", kind == Node::kList ? "list" : "dict");
    Nodes &all = target->value.body->items;
    all.insert(all.end(), items.begin(), items.end());
  }

  static Nodes paired(Nodes items) {
    if (items.size() % 2)
      refuse_content("a key has no value");
    return items;
  }

  size_t height() const { return stack_.size() - (marks_.empty() ? 0 : marks_.back()); }

  Node *top() const {
    if (!height())
      refuse_content("a value is missing");
    return stack_.back();
  }

  Node *pop() { return pop(1)[0]; }

  Nodes pop(size_t count) {
    if (count > height())
      refuse_content("a value is missing");
    Nodes items(stack_.end() - static_cast<ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }

  Nodes pop_marked() {
    if (marks_.empty())
      refuse_content("a mark is missing");
    Nodes items = pop(height());
    marks_.pop_back();
    return items;
  }

  uint64_t written_index() {
    int64_t index = 0;
    if (!parse_integer(in_.line(), index))
      refuse_content("an index is too large");
    return static_cast<uint64_t>(index);
  }

  void put(uint64_t index) {
    count();
    if (index < memo_.size())
      memo_[index] = top();
    else if (index == memo_.size() && scattered_memo_.empty())
      memo_.push_back(top());
    else
      scattered_memo_.insert_or_assign(scattered_memo_.end(), index, top());
  }

  void get(uint64_t index) {
    if (index < memo_.size())
      return push_again(memo_[index]);
    auto found = scattered_memo_.find(index);
    if (found == scattered_memo_.end())
      refuse_content("it refers to a value ", index, " that it has not given");
    push_again(found->second);
  }

  Cursor &in_;
  Pickle &pickle_;
  Nodes stack_;
  std::vector<size_t> marks_;
  Nodes memo_; // as far as the indices come in order, as Python 3 writes them
  std::map<uint64_t, Node *> scattered_memo_; // not hashed, since the file chooses the keys
  Node *none_ = nullptr, *flags_[2] = {}, *bytes_[256] = {};
  uint64_t values_ = 0;
};

} // namespace

Pickle read_pickle(Cursor &cursor) {
  if (has_too_many_values(cursor))
    refuse_size();
  Pickle pickle;
  uint64_t start = cursor.position();
  pickle.root = Machine(cursor, pickle).run();
  pickle.size = cursor.position() - start;
  return pickle;
}

} // namespace atb::weights
