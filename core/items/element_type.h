#pragma once

#include <packscope/codec.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

// An item's type has NumPy's name, or is "bfloat16" or "bytes". Codecs are told less: a packscope_element.
namespace packscope {

constexpr const char* untyped = "bytes";

std::string_view nameOf(packscope_element element);
size_t bytesOf(packscope_element element);  // 1 for untyped bytes.

constexpr bool isFloat(uint32_t element) { return element >= PACKSCOPE_FLOAT16; }

packscope_element elementOfType(std::string_view type);
packscope_sign signOfType(std::string_view type);
size_t bytesOfType(std::string_view type);  // 0 for bytes and for unknown names.

// By NumPy's letter for the kind, one of "biufc": "uint16". Bytes if there is no such type.
std::string typeOfKind(char kind, uint64_t bytes);

// What a file can be read as, and one of them as people type it: "uint8", "BF16".
std::vector<std::string> plainTypes();
std::string parsePlainType(std::string_view text);

// The value of one little-endian element. Of a complex number, the magnitude.
double valueOfElement(std::string_view type, const uint8_t* element);

// The little-endian element nearest to the number in `text`, or nothing if that is none of this type.
std::string elementFromText(std::string_view type, std::string_view text);

// Of at most 8 bytes.
uint64_t bigEndian(std::span<const uint8_t> bytes);

// Reverses the bytes of each word.
void swapWords(std::span<uint8_t> bytes, size_t wordBytes);

}  // namespace packscope
