#pragma once

#include <deque>
#include <vector>

#include "readers/support/file_view.h"

namespace packscope {

// A pickle as data. Nothing is imported or called: a call stays a value that names what it would call.
class Pickle {
 public:
  struct Value {
    enum class Kind { Other, Integer, Text, Name, List, Dictionary, Call, Persistent };

    Kind kind = Kind::Other;
    int64_t integer = 0;
    std::string text{};  // A name is "module.name".
    // A list's or tuple's; a call's callee, arguments and states; a persistent one's identifier.
    std::vector<Value*> parts{};
    std::vector<std::pair<Value*, Value*>> members{};  // Set by key.

    // An empty value if there is no such part.
    const Value& operator[](size_t index) const;
  };

  // Reads one pickle, and leaves the cursor behind it. Values can form cycles.
  explicit Pickle(Cursor& cursor);
  Pickle(const Pickle&) = delete;

  const Value& root() const { return *root_; }
  const std::deque<Value>& values() const { return values_; }

 private:
  std::deque<Value> values_;
  const Value* root_;
};

}  // namespace packscope
