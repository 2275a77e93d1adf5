// NumPy's .npy, versions 1 to 3. A file to which numpy.save wrote several times holds several arrays.
#include "readers/support/numpy_type.h"
#include "readers/support/reader.h"

namespace packscope {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr uint64_t largestHeader = MiB;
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

ListedItem takeArray(Cursor& cursor) {
  const int version = cursor.number<uint16_t>() & 0xFF;
  if (version < 1 || version > 3) throw Error("it has NumPy format {}; Packscope reads 1 to 3", version);
  const uint64_t headerBytes = version == 1 ? cursor.number<uint16_t>() : cursor.number<uint32_t>();
  if (headerBytes > largestHeader)
    throw Error("its header is longer than the limit of {}", formatExactSize(largestHeader));
  const JsonHeader header = LiteralParser(cursor.take(headerBytes)).whole();
  const JsonHeader& order = memberOf(header, "fortran_order");
  if (!order.is_boolean()) throw Error("its fortran_order is neither True nor False");

  const NumpyType type = numpyTypeOf(memberOf(header, "descr"));
  ListedItem item = ListedItem::array("", type.name, countsAt(header, "shape"), type.bytes);
  item.isFortranOrder = order.get<bool>();
  item.offset = cursor.position();
  if (item.isFortranOrder) item.storedAs += ", in Fortran order";
  if (type.isBigEndian) item.setBigEndian();
  if (item.bytes > cursor.left()) {
    throw Error("it is cut short: its header promises {} bytes ({}), but {} follow it",
                formatCount(item.bytes), item.typeAndShape(), formatCount(cursor.left()));
  }
  cursor.skip(item.bytes);
  return item;
}

struct Npy : Reader {
  using Reader::Reader;

  void list() override {
    Cursor cursor(source.file);
    do {
      const uint64_t start = cursor.position();
      if (cursor.take(std::min(magic.size(), cursor.left())) == magic) {
        source.add(takeArray(cursor));
      } else if (start == 0) {
        throw Error("it does not start like a NumPy file");
      } else {
        throw Error("{} bytes follow its array, and they are not another",
                    formatCount(source.file.size() - start));
      }
    } while (cursor.left() > 0);
  }
};

}  // namespace

PACKSCOPE_READER(Npy)

}  // namespace packscope
