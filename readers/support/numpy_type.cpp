#include "readers/support/numpy_type.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/items/element_type.h"

namespace packscope {
namespace {

NumpyType simpleType(std::string_view code) {
  if (const size_t bytes = bytesOfType(code)) return {std::string(code.substr(0, 30)), bytes};
  const bool isBigEndian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (code.starts_with('O'))
    throw Error("it is an array of Python objects, which are pickled and have no raw bytes");
  const size_t unit = std::min(code.find('['), code.size());
  const auto size = unit == 0 ? std::nullopt : parseNumber<uint32_t>(code.substr(1, unit - 1));
  if (!size) throw Error("its type '{}' has no size", code.substr(0, 20));
  const char kind = code[0];
  if ((kind == 'M' || kind == 'm') && *size == 8)
    return {fmt::format("{}64{}", kind == 'M' ? "datetime" : "timedelta", code.substr(unit, 20)), 8,
            isBigEndian};
  return {typeOfKind(kind, *size), uint64_t{*size} * (kind == 'U' ? 4 : 1), isBigEndian};
}

}  // namespace

NumpyType numpyTypeOf(const JsonHeader& description) {
  if (description.is_string()) return simpleType(description.get_ref<const std::string&>());
  if (!description.is_array()) throw Error("its type is neither a name nor a list of fields");
  NumpyType record{untyped};
  for (const JsonHeader& field : description) {
    if (!field.is_array() || field.size() < 2) throw Error("a field of its records has no type");
    uint64_t bytes = numpyTypeOf(field[1]).bytes;
    if (field.size() > 2) bytes = arrayBytes(countsAt({{"shape", field[2]}}, "shape"), bytes);
    if (__builtin_add_overflow(record.bytes, bytes, &record.bytes)) throw Error("its size overflows 64 bits");
  }
  return record;
}

}  // namespace packscope
