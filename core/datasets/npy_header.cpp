#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/datasets/dataset.h"
#include "core/datasets/tensor_header.h"

namespace packscope {
namespace {

using Value = nlohmann::json;

constexpr std::string_view magic = "\x93NUMPY";
constexpr size_t lengthOffset = 8;

// The Python literals that NumPy writes. Tuples and lists both become arrays.
class LiteralParser {
 public:
  explicit LiteralParser(std::string_view text) : rest_(text) {}

  Value whole() {
    Value parsed = value(0);
    skipSpace();
    if (!rest_.empty()) fail();
    return parsed;
  }

 private:
  [[noreturn]] void fail() const {
    if (rest_.empty()) throw Error("its header is cut short");
    throw Error("its header is damaged at \"{}\"", headerWords(rest_.substr(0, 20)));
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

  Value value(int depth) {
    if (depth > deepestTensorHeader) throw Error("its header is nested too deeply");
    if (take("True")) return true;
    if (take("False")) return false;
    if (take("{")) {
      Value object = Value::object();
      itemsUntil("}", [&] {
        const std::string key = quoted();
        if (!take(":")) fail();
        object[key] = value(depth + 1);
      });
      return object;
    }
    if (const bool isTuple = take("("); isTuple || take("[")) {
      Value array = Value::array();
      itemsUntil(isTuple ? ")" : "]", [&] { array.push_back(value(depth + 1)); });
      return array;
    }
    if (rest_.starts_with('-')) throw Error("its header has a negative size");
    if (!rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9') return number();
    return quoted();
  }

  std::string_view rest_;
};

struct ItemType {
  std::string name;
  uint64_t bytes = 0;
  packscope_element element = PACKSCOPE_UNTYPED;
  bool isBigEndian = false;
};

packscope_element elementAmong(std::initializer_list<packscope_element> elements, uint64_t bytes) {
  const auto* found =
      std::ranges::find(elements, bytes, [](packscope_element element) { return bytesOf(element); });
  return found == elements.end() ? PACKSCOPE_UNTYPED : *found;
}

// "<f4", "|u1", ">M8[ns]"
ItemType simpleType(std::string_view code) {
  ItemType type{headerWords(code)};
  const bool isBigEndian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (code.starts_with('O'))
    throw Error("it is an array of Python objects, which are pickled and have no raw bytes");
  const auto size = code.empty() ? std::nullopt : parseNumber<uint32_t>(code.substr(1, code.find('[') - 1));
  if (!size) throw Error("its type '{}' has no size", type.name);
  const char kind = code[0];
  type.bytes = uint64_t{*size} * (kind == 'U' ? 4 : 1);
  if (kind == 'f') {
    type.element = elementAmong({PACKSCOPE_FLOAT16, PACKSCOPE_FLOAT32, PACKSCOPE_FLOAT64}, type.bytes);
  } else if (kind == 'i' || kind == 'u' || kind == 'm' || kind == 'M') {
    type.element =
        elementAmong({PACKSCOPE_INT8, PACKSCOPE_INT16, PACKSCOPE_INT32, PACKSCOPE_INT64}, type.bytes);
  }
  if (kind == 'b') type.name = "bool";
  if (type.element == PACKSCOPE_UNTYPED) return type;
  if (kind == 'f' || kind == 'i' || kind == 'u')
    type.name = fmt::format("{}{}", kind == 'u' ? "u" : "", nameOf(type.element));
  type.isBigEndian = isBigEndian && type.bytes > 1;
  return type;
}

std::vector<uint64_t> dimensionsOf(const Value& shape) {
  if (!shape.is_array() || !std::ranges::all_of(shape, &Value::is_number_unsigned))
    throw Error("its shape is not a tuple of whole numbers");
  return shape.get<std::vector<uint64_t>>();
}

// A record is a list of (name, type) or (name, type, shape).
ItemType typeOf(const Value& descr) {
  if (descr.is_string()) return simpleType(descr.get_ref<const std::string&>());
  if (!descr.is_array()) throw Error("its type is neither a name nor a list of fields");
  ItemType record{"record"};
  for (const Value& field : descr) {
    if (!field.is_array() || field.size() < 2) throw Error("a field of its records has no type");
    uint64_t bytes = typeOf(field[1]).bytes;
    if (field.size() > 2) bytes = arrayBytes(dimensionsOf(field[2]), bytes);
    if (__builtin_add_overflow(record.bytes, bytes, &record.bytes)) throw Error("its size overflows 64 bits");
  }
  return record;
}

std::string_view textOf(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

size_t textOffset(std::span<const uint8_t> start) {
  if (!textOf(start).starts_with(magic)) throw Error("it does not start like a NumPy file");
  if (start.size() < tensorPreambleBytes) throw Error("its header is cut short");
  const int version = start[magic.size()];
  if (version < 1 || version > 3) throw Error("it has NumPy format {}; Packscope reads 1 to 3", version);
  return lengthOffset + (version == 1 ? 2 : 4);
}

}  // namespace

uint64_t npyHeaderBytes(std::span<const uint8_t> start, uint64_t fileBytes) {
  const size_t offset = textOffset(start);
  return endOfHeader(offset, littleEndian(start.first(offset).subspan(lengthOffset)), largestNpyHeader,
                     fileBytes);
}

std::vector<Tensor> parseNpyHeader(std::span<const uint8_t> start, uint64_t fileBytes) {
  const uint64_t end = npyHeaderBytes(start, fileBytes);
  if (end > start.size()) throw Error("its header is cut short");
  const Value header = LiteralParser(textOf(start.first(end).subspan(textOffset(start)))).whole();
  for (const char* key : {"descr", "fortran_order", "shape"}) {
    if (!header.contains(key)) throw Error("its header lacks '{}'", key);
  }
  if (!header["fortran_order"].is_boolean()) throw Error("its fortran_order is neither True nor False");

  const ItemType type = typeOf(header["descr"]);
  Tensor tensor{.type = type.name,
                .element = type.element,
                .dimensions = dimensionsOf(header["shape"]),
                .isFortranOrder = header["fortran_order"].get<bool>(),
                .isBigEndian = type.isBigEndian};
  tensor.extent = {end, arrayBytes(tensor.dimensions, type.bytes)};
  if (tensor.extent.bytes != fileBytes - end) {
    throw Error("its header promises {} bytes ({}, {}), but {} follow it", formatCount(tensor.extent.bytes),
                tensor.type, tensor.shapeText(), formatCount(fileBytes - end));
  }
  if (tensor.extent.bytes == 0) return {};
  return {tensor};
}

}  // namespace packscope
