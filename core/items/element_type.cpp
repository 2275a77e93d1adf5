#include "core/items/element_type.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>

#include "codecs/filters/floats.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {
namespace {

struct ElementType {
  std::string_view name;
  char kind;  // NumPy's letter, or 'B' for bfloat16.
  size_t bytes;
  packscope_element element = PACKSCOPE_UNTYPED;
};

// The first of each element names it.
constexpr std::array elementTypes{
    ElementType{untyped, 'V', 0},
    ElementType{"int8", 'i', 1, PACKSCOPE_INT8},
    ElementType{"int16", 'i', 2, PACKSCOPE_INT16},
    ElementType{"int32", 'i', 4, PACKSCOPE_INT32},
    ElementType{"int64", 'i', 8, PACKSCOPE_INT64},
    ElementType{"uint8", 'u', 1, PACKSCOPE_INT8},
    ElementType{"uint16", 'u', 2, PACKSCOPE_INT16},
    ElementType{"uint32", 'u', 4, PACKSCOPE_INT32},
    ElementType{"uint64", 'u', 8, PACKSCOPE_INT64},
    ElementType{"float16", 'f', 2, PACKSCOPE_FLOAT16},
    ElementType{"bfloat16", 'B', 2, PACKSCOPE_BFLOAT16},
    ElementType{"float32", 'f', 4, PACKSCOPE_FLOAT32},
    ElementType{"float64", 'f', 8, PACKSCOPE_FLOAT64},
    ElementType{"bool", 'b', 1},
    ElementType{"complex64", 'c', 8},
    ElementType{"complex128", 'c', 16},
    ElementType{"datetime64", 'i', 8, PACKSCOPE_INT64},
    ElementType{"timedelta64", 'i', 8, PACKSCOPE_INT64},
};

const ElementType& typeNamed(std::string_view name) {
  const auto* found = std::ranges::find(elementTypes, name.substr(0, name.find('[')), &ElementType::name);
  return found == elementTypes.end() ? elementTypes[0] : *found;
}

double floatAt(const uint8_t* bytes, packscope_element element) {
  return filters::withFormatOf(element,
                               [&]<class Format>(Format) { return Format::valueOf(Format::at(bytes)); });
}

}  // namespace

std::string_view nameOf(packscope_element element) {
  return std::ranges::find(elementTypes, element, &ElementType::element)->name;
}

size_t bytesOf(packscope_element element) { return std::max<size_t>(bytesOfType(nameOf(element)), 1); }

packscope_element elementOfType(std::string_view type) { return typeNamed(type).element; }

size_t bytesOfType(std::string_view type) { return typeNamed(type).bytes; }

packscope_sign signOfType(std::string_view type) {
  const char kind = typeNamed(type).kind;
  return kind == 'i' ? PACKSCOPE_SIGNED : kind == 'u' ? PACKSCOPE_UNSIGNED : PACKSCOPE_SIGN_UNKNOWN;
}

std::vector<std::string> plainTypes() {
  std::vector<std::string> names;
  for (const ElementType& type : elementTypes) {
    names.emplace_back(type.name);
    if (type.element == PACKSCOPE_FLOAT64) break;
  }
  return names;
}

std::string typeOfKind(char kind, uint64_t bytes) {
  for (const ElementType& type : elementTypes) {
    if (type.kind == kind && type.bytes == bytes) return std::string(type.name);
  }
  return untyped;
}

std::string parsePlainType(std::string_view text) {
  static const std::map<std::string, std::string> shortNames{
      {"fp16", "float16"}, {"bf16", "bfloat16"}, {"fp32", "float32"}, {"fp64", "float64"}};
  std::string name = lowercase(trimmed(text));
  if (shortNames.contains(name)) name = shortNames.at(name);
  if (name == untyped || elementOfType(name) != PACKSCOPE_UNTYPED) return std::string(typeNamed(name).name);
  throw UsageError(
      "'{}' is not an element type; use bytes, int8, uint8, int16, uint16, int32, uint32, int64, uint64, "
      "float16 (fp16), bfloat16 (bf16), float32 (fp32) or float64 (fp64)",
      text);
}

double valueOfElement(std::string_view typeName, const uint8_t* element) {
  const ElementType& type = typeNamed(typeName);
  if (isFloat(type.element)) return floatAt(element, type.element);
  if (type.kind == 'c') {
    const packscope_element part = type.bytes == 8 ? PACKSCOPE_FLOAT32 : PACKSCOPE_FLOAT64;
    return std::hypot(floatAt(element, part), floatAt(element + type.bytes / 2, part));
  }
  uint64_t bits = 0;
  std::memcpy(&bits, element, type.bytes);
  const size_t unused = 64 - 8 * type.bytes;
  return type.kind == 'i' ? static_cast<double>(static_cast<int64_t>(bits << unused) >> unused)
                          : static_cast<double>(bits);
}

std::string elementFromText(std::string_view typeName, std::string_view text) {
  const ElementType& type = typeNamed(typeName);
  const std::optional<double> value = parseNumber<double>(trimmed(text));
  if (!value || type.bytes == 0 || type.kind == 'c') return {};
  uint64_t bits = 0;
  if (isFloat(type.element)) {
    bits = filters::withFormatOf(type.element,
                                 [&]<class Format>(Format) -> uint64_t { return Format::nearestTo(*value); });
  } else {
    if (!(std::abs(*value) <= 0x1p64)) return {};
    // A double cannot hold the largest integers, which are the usual fill values.
    const std::string whole =
        text.find_first_of(".eE") == text.npos ? std::string(trimmed(text)) : fmt::format("{:.0f}", *value);
    bits = parseNumber<uint64_t>(whole).value_or(parseNumber<int64_t>(whole).value_or(0));
  }
  return {reinterpret_cast<const char*>(&bits), type.bytes};
}

uint64_t bigEndian(std::span<const uint8_t> bytes) {
  uint64_t value = 0;
  for (const uint8_t byte : bytes) value = value << 8 | byte;
  return value;
}

void swapWords(std::span<uint8_t> bytes, size_t wordBytes) {
  const auto swapEach = [bytes]<class Word>(Word word) {
    for (size_t i = 0; i + sizeof word <= bytes.size(); i += sizeof word) {
      std::memcpy(&word, &bytes[i], sizeof word);
      word = static_cast<Word>(__builtin_bswap64(word) >> (64 - 8 * sizeof word));
      std::memcpy(&bytes[i], &word, sizeof word);
    }
  };
  if (wordBytes == 2) return swapEach(uint16_t());
  if (wordBytes == 4) return swapEach(uint32_t());
  if (wordBytes == 8) return swapEach(uint64_t());
  for (size_t i = 0; wordBytes > 1 && i + wordBytes <= bytes.size(); i += wordBytes)
    std::reverse(&bytes[i], &bytes[i] + wordBytes);
}

}  // namespace packscope
