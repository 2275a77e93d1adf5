#include "readers/support/npy_header.h"

#include <cstring>

#include "core/base/error.h"
#include "core/base/text.h"
#include "readers/support/numpy_type.h"

namespace packscope {
namespace {

constexpr int deepestHeader = 16;

// The Python literals that NumPy writes. Tuples and lists both become arrays.
class LiteralParser {
 public:
  explicit LiteralParser(std::string_view text) : rest_(text) {}

  JsonHeader whole() {
    JsonHeader parsed = value(0);
    skipSpace();
    if (!rest_.empty()) fail();
    return parsed;
  }

 private:
  [[noreturn]] void fail() const {
    if (rest_.empty()) throw Error("its header is cut short");
    throw Error("its header is damaged at \"{}\"", rest_.substr(0, 20));
  }

  void skipSpace() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool take(std::string_view word) {
    skipSpace();
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  template <class ReadItem>
  void itemsUntil(std::string_view close, ReadItem readItem) {
    while (!take(close)) {
      readItem();
      if (take(close)) return;
      if (!take(",")) fail();
    }
  }

  std::string quoted() {
    skipSpace();
    if (!rest_.starts_with('\'') && !rest_.starts_with('"')) fail();
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != rest_[0]) end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) fail();
    std::string text(rest_.substr(1, end - 1));
    rest_.remove_prefix(end + 1);
    return text;
  }

  uint64_t number() {
    const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
    const auto parsed = parseNumber<uint64_t>(digits);
    if (!parsed) throw Error("a number in its header overflows 64 bits");
    rest_.remove_prefix(digits.size());
    take("L");  // Python 2's long.
    return *parsed;
  }

  JsonHeader value(int depth) {
    if (depth > deepestHeader) throw Error("its header is nested too deeply");
    if (take("True")) return true;
    if (take("False")) return false;
    if (take("{")) {
      JsonHeader object = JsonHeader::object();
      itemsUntil("}", [&] {
        const std::string key = quoted();
        if (!take(":")) fail();
        object[key] = value(depth + 1);
      });
      return object;
    }
    if (const bool isTuple = take("("); isTuple || take("[")) {
      JsonHeader array = JsonHeader::array();
      itemsUntil(isTuple ? ")" : "]", [&] { array.push_back(value(depth + 1)); });
      return array;
    }
    if (rest_.starts_with('-')) throw Error("its header has a negative size");
    if (!rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9') return number();
    return quoted();
  }

  std::string_view rest_;
};

}  // namespace

ListedItem takeNpyHeader(const std::function<std::string_view(uint64_t bytes)>& take) {
  const int version = static_cast<uint8_t>(take(2)[0]);
  if (version < 1 || version > 3) throw Error("it has NumPy format {}; Packscope reads 1 to 3", version);
  const std::string_view length = take(version == 1 ? 2 : 4);
  uint32_t headerBytes = 0;
  std::memcpy(&headerBytes, length.data(), length.size());
  if (headerBytes > largestNpyHeader)
    throw Error("its header is longer than the limit of {}", formatExactSize(largestNpyHeader));
  const JsonHeader header = LiteralParser(take(headerBytes)).whole();
  const JsonHeader& order = memberOf(header, "fortran_order");
  if (!order.is_boolean()) throw Error("its fortran_order is neither True nor False");

  const NumpyType type = numpyTypeOf(memberOf(header, "descr"));
  ListedItem item = ListedItem::array("", type.name, countsAt(header, "shape"), type.bytes);
  item.isFortranOrder = order.get<bool>();
  if (item.isFortranOrder) item.storedAs += ", in Fortran order";
  if (type.isBigEndian) item.setBigEndian();
  return item;
}

}  // namespace packscope
