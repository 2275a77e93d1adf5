#include "core/items/element_type.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>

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

double floatAt(const uint8_t* element, size_t bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, element, bytes);
  if (bytes == 8) return std::bit_cast<double>(bits);
  if (bytes == 4) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  const double size = exponent == 31
                          ? (fraction > 0 ? NAN : INFINITY)
                          : std::ldexp(fraction + (exponent ? 1024 : 0), std::max(exponent, 1) - 25);
  return bits >> 15 ? -size : size;
}

uint64_t halfBitsOf(double value) {
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return 0x7E00;
  if (std::abs(value) >= 65520) return sign | 0x7C00;
  const int exponent = std::max(std::ilogb(value), -14);
  return sign | (((exponent + 14) << 10) + std::llrint(std::ldexp(std::abs(value), 10 - exponent)));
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
  if (type.kind == 'f') return floatAt(element, type.bytes);
  if (type.kind == 'c')
    return std::hypot(floatAt(element, type.bytes / 2), floatAt(element + type.bytes / 2, type.bytes / 2));
  uint64_t bits = 0;
  std::memcpy(&bits, element, type.bytes);
  if (type.kind == 'B') return std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
  const size_t unused = 64 - 8 * type.bytes;
  return type.kind == 'i' ? static_cast<double>(static_cast<int64_t>(bits << unused) >> unused)
                          : static_cast<double>(bits);
}

std::string elementFromText(std::string_view typeName, std::string_view text) {
  const ElementType& type = typeNamed(typeName);
  const std::optional<double> value = parseNumber<double>(trimmed(text));
  if (!value || type.bytes == 0 || type.kind == 'c') return {};
  const uint32_t single = std::bit_cast<uint32_t>(static_cast<float>(*value));
  uint64_t bits = type.kind == 'B'  ? (single + 0x7FFF + (single >> 16 & 1)) >> 16
                  : type.bytes == 2 ? halfBitsOf(*value)
                  : type.bytes == 4 ? single
                                    : std::bit_cast<uint64_t>(*value);
  if (type.kind != 'f' && type.kind != 'B') {
    if (!(std::abs(*value) <= 0x1p64)) return {};
    // A double cannot hold the largest integers, which are the usual fill values.
    const std::string whole =
        text.find_first_of(".eE") == text.npos ? std::string(trimmed(text)) : fmt::format("{:.0f}", *value);
    bits = parseNumber<uint64_t>(whole).value_or(parseNumber<int64_t>(whole).value_or(0));
  }
  return {reinterpret_cast<const char*>(&bits), type.bytes};
}

void swapWords(std::span<uint8_t> bytes, size_t wordBytes) {
  for (size_t i = 0; wordBytes > 1 && i + wordBytes <= bytes.size(); i += wordBytes)
    std::reverse(&bytes[i], &bytes[i] + wordBytes);
}

}  // namespace packscope
