#include "readers/zarr/number_filters.h"

#include <cmath>

#include "codecs/filters/floats.h"
#include "readers/support/numpy_type.h"
#include "readers/support/reader.h"

namespace packscope::zarr {
namespace {

// Loads, stores and rounds as NumPy does for one of its types. Integers keep all their 64 bits.
class NumberType {
 public:
  explicit NumberType(const JsonHeader& description) : type_(numpyTypeOf(description)) {
    if (element_ == PACKSCOPE_UNTYPED) throw Error("its filter's type is not a number");
  }

  size_t bytes() const { return type_.bytes; }
  bool isFloat() const { return packscope::isFloat(element_); }
  void swapIfBigEndian(std::string& numbers) const {
    if (type_.isBigEndian) swapWords({reinterpret_cast<uint8_t*>(numbers.data()), numbers.size()}, bytes());
  }

  uint64_t bitsAt(const char* place) const {
    uint64_t bits = 0;
    std::memcpy(&bits, place, bytes());
    const size_t unused = 64 - 8 * bytes();
    return isSigned_ ? static_cast<uint64_t>(static_cast<int64_t>(bits << unused) >> unused) : bits;
  }
  double valueOf(uint64_t bits) const {
    if (!isFloat())
      return isSigned_ ? static_cast<double>(static_cast<int64_t>(bits)) : static_cast<double>(bits);
    return filters::withFormatOf(element_, [&]<class Format>(Format) {
      return Format::valueOf(Format::at(reinterpret_cast<const uint8_t*>(&bits)));
    });
  }
  uint64_t bitsOf(double value) const {
    if (!isFloat()) return std::abs(value) < 0x1p63 ? static_cast<int64_t>(value) : 0;
    return filters::withFormatOf(element_,
                                 [&]<class Format>(Format) -> uint64_t { return Format::nearestTo(value); });
  }
  // Arithmetic on integers gives doubles.
  double rounded(double value) const { return isFloat() ? valueOf(bitsOf(value)) : value; }

  uint64_t cast(const NumberType& from, uint64_t bits) const {
    return element_ == from.element_ || !(isFloat() || from.isFloat()) ? bits : bitsOf(from.valueOf(bits));
  }
  uint64_t sum(uint64_t a, uint64_t b) const { return isFloat() ? bitsOf(valueOf(a) + valueOf(b)) : a + b; }

 private:
  NumpyType type_;
  packscope_element element_ = elementOfType(type_.name);
  bool isSigned_ = signOfType(type_.name) == PACKSCOPE_SIGNED;
};

struct Conversion {
  NumberType stored;
  NumberType original;
};

Conversion conversionOf(const Codec& filter) {
  const bool isCast = filter.name == "astype";
  const JsonHeader& original = memberOf(filter.settings, isCast ? "decode_dtype" : "dtype");
  const JsonHeader& stored = memberOf(filter.settings, isCast ? "encode_dtype" : "astype");
  return {NumberType(stored.is_null() ? original : stored), NumberType(original)};
}

// The first byte tells how many bits of the last are padding.
std::string unpackedBits(std::string_view stored) {
  if (stored.size() < 2 || static_cast<uint8_t>(stored[0]) > 7) throw Error("packbits finds it damaged");
  std::string truths(8 * (stored.size() - 1) - stored[0], '\0');
  for (size_t i = 0; i < truths.size(); ++i)
    truths[i] = static_cast<char>(stored[1 + i / 8] >> (7 - i % 8) & 1);
  return truths;
}

}  // namespace

bool canUndoOnNumbers(const Codec& filter) try {
  if (filter.name == "packbits") return true;
  conversionOf(filter);
  if (filter.name == "fixedscaleoffset")
    return memberOf(filter.settings, "scale").is_number() && memberOf(filter.settings, "offset").is_number();
  return filter.name == "delta" || filter.name == "quantize" || filter.name == "astype";
} catch (const Error&) {
  return false;
}

std::string undoOnNumbers(const Codec& filter, std::string stored) {
  if (filter.name == "packbits") return unpackedBits(stored);
  const Conversion types = conversionOf(filter);
  const NumberType& from = types.stored;
  const NumberType& to = types.original;
  const bool isDelta = filter.name == "delta";
  const bool isScaled = filter.name == "fixedscaleoffset";
  const double scale = isScaled ? from.rounded(filter.settings["scale"].get<double>()) : 1;
  const double offset = isScaled ? from.rounded(filter.settings["offset"].get<double>()) : 0;
  const size_t count = stored.size() / from.bytes();
  if (count * to.bytes() > 2 * largestStoredChunk) throw Error("{} makes it too long", filter.name);
  from.swapIfBigEndian(stored);
  std::string original(count * to.bytes(), '\0');
  uint64_t bits = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint64_t next = from.bitsAt(&stored[i * from.bytes()]);
    bits = isScaled           ? to.bitsOf(from.rounded(from.rounded(from.valueOf(next) / scale) + offset))
           : isDelta && i > 0 ? to.sum(bits, to.cast(from, next))
                              : to.cast(from, next);
    std::memcpy(&original[i * to.bytes()], &bits, to.bytes());
  }
  to.swapIfBigEndian(original);
  return original;
}

}  // namespace packscope::zarr
