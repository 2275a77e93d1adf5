#include "writers/netcdf_zarr/values.h"

#include <fmt/ranges.h>
#include <netcdf.h>

#include <cmath>

#include "core/base/text.h"
#include "readers/support/file_view.h"
#include "readers/zarr/metadata.h"

namespace packscope::netcdf_zarr {
namespace {

std::string base64Of(std::string_view bytes) {
  std::string text;
  for (size_t i = 0; i < bytes.size(); i += 3) {
    const std::string_view group = bytes.substr(i, 3);
    const uint64_t bits = bigEndian(asBytes(group)) << 8 * (3 - group.size());
    for (size_t j = 0; j < 4; ++j)
      text += j > group.size() ? '=' : zarr::base64Digits[bits >> (18 - 6 * j) & 63];
  }
  return text;
}

std::string jsonOfElement(ValueType type, std::string_view element) {
  if (type.isText()) return jsonOfText(element);
  if (type.kind == 'S') return jsonOfText(replaced(element, {{std::string_view("", 1), ""}}));
  if (type.kind == 'f') {
    const double value = valueOfElement(typeOfKind('f', type.bytes), asBytes(element).data());
    if (std::isfinite(value)) return zarr::asciiJson(value);
    return std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
  }
  uint64_t bits = type.kind == 'i' && (element.back() & 0x80) ? UINT64_MAX : 0;
  std::memcpy(&bits, element.data(), element.size());
  if (type.kind == 'b') return bits ? "true" : "false";
  return type.kind == 'i' ? std::to_string(static_cast<int64_t>(bits)) : std::to_string(bits);
}

std::string jsonOfLists(ValueType type, std::span<const uint64_t> shape,
                        std::span<const std::string> elements) {
  if (shape.empty()) return jsonOfElement(type, elements[0]);
  std::vector<std::string> parts;
  for (size_t i = 0; i < elements.size(); i += elements.size() / shape[0])
    parts.push_back(jsonOfLists(type, shape.subspan(1), elements.subspan(i, elements.size() / shape[0])));
  return fmt::format("[{}]", fmt::join(parts, ", "));
}

}  // namespace

std::string ValueType::code() const {
  return isText() ? "|O" : fmt::format("{}{}{}", kind == 'S' || bytes == 1 ? '|' : '<', kind, bytes);
}

std::string ValueType::defaultFill() const {
  static const std::map<std::string, JsonHeader> fills{
      {"|i1", NC_FILL_BYTE},  {"|u1", NC_FILL_UBYTE}, {"<i2", NC_FILL_SHORT}, {"<u2", NC_FILL_USHORT},
      {"<i4", NC_FILL_INT},   {"<u4", NC_FILL_UINT},  {"<i8", NC_FILL_INT64}, {"<u8", NC_FILL_UINT64},
      {"<f4", NC_FILL_FLOAT}, {"<f8", NC_FILL_DOUBLE}};
  return fills.contains(code()) ? elementFromText(typeOfKind(kind, bytes), fills.at(code()).dump())
                                : std::string(bytes, '\0');
}

Attribute attributeOf(ValueType type, Dimensions shape, std::string_view bytes) {
  Attribute attribute{type, std::move(shape)};
  for (size_t i = 0; i < bytes.size(); i += type.bytes)
    attribute.elements.emplace_back(bytes.substr(i, type.bytes));
  return attribute;
}

zarr::JsonMembers jsonOf(const Attributes& attributes) {
  zarr::JsonMembers members;
  for (const auto& [name, attribute] : attributes) {
    const auto& [type, shape, elements] = attribute;
    members[name] = elements.empty() && type.kind == 'S'       ? R"("")"
                    : elements.size() == 1 && shape.size() < 2 ? jsonOfElement(type, elements[0])
                                                               : jsonOfLists(type, shape, elements);
  }
  return members;
}

std::string jsonOfText(std::string_view text) {
  if (validUtf8(text) == text) return zarr::asciiJson(text);
  std::string utf8;
  for (const uint8_t byte : asBytes(text)) {
    if (byte >= 0x80) utf8 += static_cast<char>(0xC0 | byte >> 6);
    utf8 += static_cast<char>(byte >= 0x80 ? 0x80 | (byte & 0x3F) : byte);
  }
  return zarr::asciiJson(utf8);
}

std::string jsonOfFill(ValueType type, std::string_view element) {
  if (type.kind == 'S') return jsonOfText(base64Of(element));
  if (const ValueType half{'f', type.bytes / 2}; type.kind == 'c') {
    return fmt::format("[{}, {}]", jsonOfFill(half, element.substr(0, half.bytes)),
                       jsonOfFill(half, element.substr(half.bytes)));
  }
  const std::string json = jsonOfElement(type, element);
  return json.ends_with("NaN") || json.ends_with("Infinity") ? jsonOfText(json) : json;
}

}  // namespace packscope::netcdf_zarr
