#include "readers/support/pickle.h"

#include <unordered_map>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

using Value = Pickle::Value;
using Kind = Value::Kind;

// The stack machine of protocols 1 to 5.
class Unpickler {
 public:
  Unpickler(Cursor& cursor, std::deque<Value>& values) : cursor_(cursor), values_(values) {}

  const Value* run() {
    constexpr uint64_t mostSteps = 20'000'000;
    for (uint64_t steps = 0; steps < mostSteps; ++steps) {
      const auto code = cursor_.number<uint8_t>();
      if (code == '.') return pop();
      if (!pushAtom(code) && !combine(code) && !arrange(code))
        throw Error("its pickle is damaged: it has the unknown code 0x{:02X}", code);
    }
    throw Error("its pickle has more than the limit of {} steps", formatCount(mostSteps));
  }

 private:
  bool pushAtom(uint8_t code) {
    switch (code) {
      case 'N':
      case 0x88:
      case 0x89: push({}); break;  // None, True, False
      case 'G': pushOpaque(8); break;
      case 'C': pushOpaque(cursor_.number<uint8_t>()); break;
      case 'B':
      case 0x8B: pushOpaque(cursor_.number<uint32_t>()); break;
      case 0x8E:
      case 0x96: pushOpaque(cursor_.number<uint64_t>()); break;
      case 'K': push({Kind::Integer, cursor_.number<uint8_t>()}); break;
      case 'M': push({Kind::Integer, cursor_.number<uint16_t>()}); break;
      case 'J': push({Kind::Integer, cursor_.number<int32_t>()}); break;
      case 0x8A: pushLong(cursor_.take(cursor_.number<uint8_t>())); break;
      case 'I':
      case 'L': push({Kind::Integer, parseNumber<int64_t>(replaced(line(), {{"L", ""}})).value_or(0)}); break;
      case 'U':
      case 0x8C: pushText(cursor_.number<uint8_t>()); break;
      case 'T':
      case 'X': pushText(cursor_.number<uint32_t>()); break;
      case 0x8D: pushText(cursor_.number<uint64_t>()); break;
      case ')':
      case ']':
      case 0x8F: push({Kind::List}); break;
      case '}': push({Kind::Dictionary}); break;
      case 'c': {
        const std::string module = line();
        push({Kind::Name, 0, module + '.' + line()});
        break;
      }
      default: return false;
    }
    return true;
  }

  bool combine(uint8_t code) {
    switch (code) {
      case 0x85:
      case 0x86:
      case 0x87: push({Kind::List, 0, {}, popLast(code - 0x84)}); break;
      case 't':
      case 'l':
      case 0x91: push({Kind::List, 0, {}, popToMark()}); break;
      case 'R':
      case 0x81: push({Kind::Call, 0, {}, popLast(2)}); break;
      case 0x92: push({Kind::Call, 0, {}, popLast(3)}); break;
      case 'o': push({Kind::Call, 0, {}, popToMark()}); break;
      case 'Q': push({Kind::Persistent, 0, {}, popLast(1)}); break;
      case 'a':
      case 'b': append(popLast(1)); break;
      case 'e':
      case 0x90: append(popToMark()); break;
      case 's': setMembers(popLast(2)); break;
      case 'u': setMembers(popToMark()); break;
      case 0x93: {
        const std::vector<Value*> halves = popLast(2);
        push({Kind::Name, 0, halves[0]->text + '.' + halves[1]->text});
        break;
      }
      default: return false;
    }
    return true;
  }

  bool arrange(uint8_t code) {
    switch (code) {
      case 0x80: cursor_.skip(1); break;  // The protocol.
      case 0x95: cursor_.skip(8); break;  // A frame's length.
      case '(': marks_.push_back(stack_.size()); break;
      case '0': pop(); break;
      case '1': popToMark(); break;
      case '2': stack_.push_back(top()); break;
      case 'q': remember(cursor_.number<uint8_t>()); break;
      case 'r': remember(cursor_.number<uint32_t>()); break;
      case 0x94: remember(memo_.size()); break;
      case 'h': recall(cursor_.number<uint8_t>()); break;
      case 'j': recall(cursor_.number<uint32_t>()); break;
      default: return false;
    }
    return true;
  }

  static void expect(bool holds) {
    if (!holds) throw Error("its pickle is damaged: a step lacks its values");
  }

  void push(Value value) { stack_.push_back(&values_.emplace_back(std::move(value))); }

  void pushOpaque(uint64_t bytes) {
    cursor_.skip(bytes);
    push({});
  }

  // Only names and keys matter, and they are short.
  void pushText(uint64_t bytes) {
    const uint64_t kept = std::min(bytes, longestText);
    push({Kind::Text, 0, std::string(cursor_.take(kept))});
    cursor_.skip(bytes - kept);
  }

  void pushLong(std::string_view bytes) {
    int64_t value = !bytes.empty() && static_cast<int8_t>(bytes.back()) < 0 ? -1 : 0;
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    push({bytes.size() <= sizeof value ? Kind::Integer : Kind::Other, value});
  }

  std::string line() {
    std::string text;
    for (char letter = 0; (letter = cursor_.number<char>()) != '\n'; text += letter)
      expect(text.size() < longestText);
    return text;
  }

  Value* top() {
    expect(!stack_.empty());
    return stack_.back();
  }

  Value* pop() { return popLast(1)[0]; }

  std::vector<Value*> popLast(size_t count) {
    expect(count <= stack_.size());
    std::vector<Value*> last(stack_.end() - static_cast<ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return last;
  }

  std::vector<Value*> popToMark() {
    expect(!marks_.empty());
    const size_t mark = marks_.back();
    marks_.pop_back();
    return popLast(stack_.size() - mark);
  }

  void append(const std::vector<Value*>& parts) {
    top()->parts.insert(top()->parts.end(), parts.begin(), parts.end());
  }

  void setMembers(const std::vector<Value*>& halves) {
    for (size_t i = 0; i + 1 < halves.size(); i += 2) top()->members.emplace_back(halves[i], halves[i + 1]);
  }

  void remember(uint64_t key) { memo_[key] = top(); }

  void recall(uint64_t key) {
    expect(memo_.contains(key));
    stack_.push_back(memo_[key]);
  }

  static constexpr uint64_t longestText = 300;

  Cursor& cursor_;
  std::deque<Value>& values_;
  std::vector<Value*> stack_;
  std::vector<size_t> marks_;
  std::unordered_map<uint64_t, Value*> memo_;
};

}  // namespace

const Value& Pickle::Value::operator[](size_t index) const {
  static const Value none;
  return index < parts.size() ? *parts[index] : none;
}

Pickle::Pickle(Cursor& cursor) : root_(Unpickler(cursor, values_).run()) {}

}  // namespace packscope
