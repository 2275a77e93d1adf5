// SPDX-License-Identifier: MIT
#include "codecs/filters/narrowing.h"

#include <array>

#include "codecs/filters/floats.h"

namespace packscope::filters {
namespace {

constexpr std::array powersOfTen{1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
constexpr int noDecimals = -1;

bool isFloat(NumberType type) { return type.element >= PACKSCOPE_FLOAT16; }

// For magnitudes below 2^51. Unlike std::nearbyint, it is no call on any processor.
double nearestWhole(double value) {
  constexpr double shift = 0x1.8p52;
  return value + shift - shift;
}

template <class Word>
Word wordAt(const uint8_t* words, size_t index) {
  Word word;
  std::memcpy(&word, words + index * sizeof word, sizeof word);
  return word;
}

auto withIntegerOf(NumberType type, auto visit) {
  switch (type.element) {
    case PACKSCOPE_INT8: return type.isUnsigned ? visit(uint8_t()) : visit(int8_t());
    case PACKSCOPE_INT16: return type.isUnsigned ? visit(uint16_t()) : visit(int16_t());
    case PACKSCOPE_INT32: return type.isUnsigned ? visit(uint32_t()) : visit(int32_t());
    default: return type.isUnsigned ? visit(uint64_t()) : visit(int64_t());
  }
}

auto withWordOf(NumberType type, auto visit) {
  switch (type.bytes()) {
    case 1: return visit(uint8_t());
    case 2: return visit(uint16_t());
    case 4: return visit(uint32_t());
    default: return visit(uint64_t());
  }
}

template <class Narrow>
bool holds(double value) {
  return Narrow::valueOf(Narrow::nearestTo(value)) == value;
}

// The same for a float32 or a float64, in a way that is vectorised.
template <class Narrow, class Format, class Real>
bool holdsQuickly(Real value) {
  using Bits = typename Format::Bits;
  constexpr Bits dropped = (Bits{1} << (Format::mantissaBits - Narrow::mantissaBits)) - 1;
  const auto powerOfTwo = [](int exponent) {
    return std::bit_cast<Real>(static_cast<Bits>(Format::bias + exponent) << Format::mantissaBits);
  };
  const Real leastNormal = powerOfTwo(1 - Narrow::bias);
  const Real shift = powerOfTwo(1 - Narrow::bias - Narrow::mantissaBits + Format::mantissaBits);
  const Real size = std::abs(value);
  return ((std::bit_cast<Bits>(value) & dropped) == 0) & (size < powerOfTwo(Narrow::bias + 1)) &
         ((size >= leastNormal) | (size + shift - shift == size));
}

// The code of the first marker. Of a float it is a NaN.
uint64_t lastCodeOf(NumberType type) {
  return UINT64_MAX >> (64 - 8 * type.bytes() + !(type.isUnsigned || isFloat(type)));
}

// Through doubles, a block at a time, so that there is no loop for each pair of types. Every value that was
// narrowed is a double exactly.
constexpr size_t blockValues = 512;

void load(NumberType type, double scale, const uint8_t* input, std::span<double> values) {
  if (isFloat(type)) {
    return withFormatOf(type.element, [&]<class Format>(Format) {
      for (size_t i = 0; i < values.size(); ++i) values[i] = Format::valueOf(Format::at(input, i));
    });
  }
  withIntegerOf(type, [&]<class Integer>(Integer) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(wordAt<Integer>(input, i));
  });
  if (scale == 1) return;
  for (double& value : values) value /= scale;
}

void store(NumberType type, double scale, std::span<const double> values, uint8_t* output) {
  if (isFloat(type)) {
    return withFormatOf(type.element, [&]<class Format>(Format) {
      for (size_t i = 0; i < values.size(); ++i) {
        const auto bits = Format::nearestTo(values[i]);
        std::memcpy(output + i * sizeof bits, &bits, sizeof bits);
      }
    });
  }
  withWordOf(type, [&]<class Word>(Word) {
    // The low bits of the sum are the nearest integer. A marker gives any, and is then written over.
    constexpr double shift = 0x1.8p52;
    for (size_t i = 0; i < values.size(); ++i) {
      const auto word = static_cast<Word>(std::bit_cast<uint64_t>(values[i] * scale + shift) -
                                          std::bit_cast<uint64_t>(shift));
      std::memcpy(output + i * sizeof word, &word, sizeof word);
    }
  });
}

// Writes `is` wherever the input has `was`.
void replace(NumberType from, uint64_t was, const uint8_t* input, size_t count, NumberType to, uint64_t is,
             uint8_t* output) {
  withWordOf(from, [&]<class From>(From) {
    withWordOf(to, [&]<class To>(To) {
      for (size_t i = 0; i < count; ++i) {
        const To word = wordAt<From>(input, i) == was ? static_cast<To>(is) : wordAt<To>(output, i);
        std::memcpy(output + i * sizeof word, &word, sizeof word);
      }
    });
  });
}

void convert(NumberType wide, const Narrowing& narrowing, bool narrows, const uint8_t* input, size_t count,
             uint8_t* output) {
  const NumberType from = narrows ? wide : narrowing.type;
  const NumberType to = narrows ? narrowing.type : wide;
  const double scale = powersOfTen.at(narrowing.decimals);
  std::array<double, blockValues> block;
  for (size_t done = 0; done < count; done += blockValues) {
    const std::span values = std::span(block).first(std::min(blockValues, count - done));
    const uint8_t* const source = input + done * from.bytes();
    uint8_t* const target = output + done * to.bytes();
    load(from, narrows ? 1 : scale, source, values);
    store(to, narrows ? scale : 1, values, target);
    for (uint64_t code = lastCodeOf(narrowing.type); const uint64_t marker : narrowing.markers) {
      replace(from, narrows ? marker : code, source, values.size(), to, narrows ? code : marker, target);
      --code;
    }
  }
}

}  // namespace

size_t NumberType::bytes() const { return std::array<size_t, 9>{1, 1, 2, 4, 8, 2, 2, 4, 8}.at(element); }

NarrowingFinder::NarrowingFinder(NumberType type, const uint8_t* fill) : type_(type) {
  if (type.bytes() == 1) decimals_ = noDecimals;
  for (const uint32_t element : {PACKSCOPE_FLOAT16, PACKSCOPE_BFLOAT16, PACKSCOPE_FLOAT32}) {
    if (isFloat(type) && NumberType{element}.bytes() < type.bytes()) floats_ |= 1U << element;
  }
  if (fill) fill_ = withWordOf(type, [&]<class Word>(Word) -> uint64_t { return wordAt<Word>(fill, 0); });
}

void NarrowingFinder::noteMarker(uint64_t bits) {
  if (std::ranges::find(markers_, bits) != markers_.end()) return;
  markers_.insert(std::ranges::lower_bound(markers_, bits), bits);
  if (markers_.size() <= Narrowing::mostMarkers) return;
  floats_ = 0;
  decimals_ = noDecimals;
}

template <class Format, class Real>
bool NarrowingFinder::isNothingNew(std::span<const uint8_t> elements) const {
  using Bits = typename Format::Bits;
  std::array<Bits, Narrowing::mostMarkers> known{};  // Zero fits anything.
  std::ranges::copy(markers_, known.begin());
  const auto fill = static_cast<Bits>(fill_.value_or(Format::sign));
  if (fill == 0 && std::ranges::count(markers_, 0) == 0) return false;
  const auto allFit = [&](auto fits) {
    unsigned misfits = 0;
    for (size_t i = 0; i < elements.size() / Format::bytes; ++i) {
      const Bits bits = Format::at(elements.data(), i);
      const bool isKnown = (bits == known[0]) | (bits == known[1]) | (bits == known[2]) | (bits == known[3]);
      misfits += !(isKnown | ((bits != fill) & (bits != Format::sign) & fits(std::bit_cast<Real>(bits))));
    }
    return misfits == 0;
  };
  const auto keeps = [&]<class Narrow>(uint32_t element, Narrow) {
    return !(floats_ >> element & 1) ||
           allFit([](Real value) { return holdsQuickly<Narrow, Format>(value); });
  };
  const auto isDecimal = [scale = powersOfTen[std::max(decimals_, 0)], least = static_cast<Real>(least_),
                          most = static_cast<Real>(most_)](Real value) -> bool {
    return (value >= least) & (value <= most) &
           (static_cast<Real>(nearestWhole(value * scale) / scale) == value);
  };
  return keeps(PACKSCOPE_FLOAT16, Float16()) && keeps(PACKSCOPE_BFLOAT16, Bfloat16()) &&
         keeps(PACKSCOPE_FLOAT32, Float32()) && (decimals_ == noDecimals || allFit(isDecimal));
}

template <class Format>
void NarrowingFinder::takeFloats(std::span<const uint8_t> elements) {
  while (!elements.empty() && (floats_ || decimals_ != noDecimals)) {
    const std::span block = elements.first(std::min(elements.size(), blockValues * Format::bytes));
    elements = elements.subspan(block.size());
    if constexpr (Format::bytes >= 4) {
      if (isNothingNew<Format, std::conditional_t<Format::bytes == 4, float, double>>(block)) continue;
    }
    takeEachFloat<Format>(block);
    if (!asIntegers()) decimals_ = noDecimals;
  }
}

template <class Format>
void NarrowingFinder::takeEachFloat(std::span<const uint8_t> elements) {
  const size_t count = elements.size() / Format::bytes;
  for (size_t i = 0; i < count && (floats_ || decimals_ != noDecimals); ++i) {
    const auto bits = Format::at(elements.data(), i);
    if (!Format::isFinite(bits) || bits == Format::sign || bits == fill_) {
      noteMarker(bits);
      continue;
    }
    const double value = Format::valueOf(bits);
    if (floats_ >> PACKSCOPE_FLOAT16 & 1 && !holds<Float16>(value)) floats_ ^= 1U << PACKSCOPE_FLOAT16;
    if (floats_ >> PACKSCOPE_BFLOAT16 & 1 && !holds<Bfloat16>(value)) floats_ ^= 1U << PACKSCOPE_BFLOAT16;
    if (floats_ >> PACKSCOPE_FLOAT32 & 1 && !holds<Float32>(value)) floats_ ^= 1U << PACKSCOPE_FLOAT32;
    if (decimals_ == noDecimals) continue;
    least_ = std::min(least_, value);
    most_ = std::max(most_, value);
    for (double scale = powersOfTen[decimals_];
         Format::nearestTo(nearestWhole(value * scale) / scale) != bits; scale = powersOfTen[decimals_]) {
      if (++decimals_ == std::ssize(powersOfTen)) break;
    }
    if (decimals_ == std::ssize(powersOfTen)) decimals_ = noDecimals;
  }
}

template <class Integer>
void NarrowingFinder::takeIntegers(std::span<const uint8_t> elements) {
  const size_t count = elements.size() / sizeof(Integer);
  const auto fill = static_cast<Integer>(fill_.value_or(0));
  for (size_t first = 0; first < count && decimals_ != noDecimals; first += blockValues) {
    Integer least = 0, most = 0, fills = 0;
    for (size_t i = first; i < std::min(count, first + blockValues); ++i) {
      const auto value = wordAt<Integer>(elements.data(), i);
      fills |= value == fill;
      least = std::min<Integer>(least, value == fill ? 0 : value);
      most = std::max<Integer>(most, value == fill ? 0 : value);
    }
    if (fills && fill_) noteMarker(*fill_);
    least_ = std::min(least_, static_cast<double>(least));
    most_ = std::max(most_, static_cast<double>(most));
    if (!asIntegers()) decimals_ = noDecimals;
  }
}

void NarrowingFinder::take(std::span<const uint8_t> elements) {
  if (isFloat(type_))
    return withFormatOf(type_.element, [&]<class Format>(Format) { takeFloats<Format>(elements); });
  withIntegerOf(type_, [&]<class Integer>(Integer) { takeIntegers<Integer>(elements); });
}

void NarrowingFinder::add(const NarrowingFinder& other) {
  floats_ &= other.floats_;
  decimals_ =
      std::min(decimals_, other.decimals_) == noDecimals ? noDecimals : std::max(decimals_, other.decimals_);
  least_ = std::min(least_, other.least_);
  most_ = std::max(most_, other.most_);
  for (const uint64_t marker : other.markers_) noteMarker(marker);
}

std::optional<Narrowing> NarrowingFinder::asIntegers() const {
  if (decimals_ == noDecimals) return std::nullopt;
  const double scale = powersOfTen[decimals_];
  const double least = std::round(least_ * scale), most = std::round(most_ * scale);
  // With enough digits every float is a decimal. These have to be far fewer, and so what fits some decimals
  // fits more too.
  if (decimals_ > 0 && std::max(-least, most) >= withFormatOf(type_.element, []<class Format>(Format) {
                         return std::ldexp(1, Format::mantissaBits - 2);
                       }))
    return std::nullopt;
  for (const uint32_t element : {PACKSCOPE_INT8, PACKSCOPE_INT16, PACKSCOPE_INT32}) {
    for (const bool isUnsigned : {true, false}) {
      Narrowing to{{element, isUnsigned}, decimals_, markers_};
      if (to.type.bytes() + (decimals_ == 0) > type_.bytes()) return std::nullopt;
      const auto last = static_cast<double>(lastCodeOf(to.type));
      const auto fits = [&](double low, double high) {
        return low >= (isUnsigned ? 0 : -last - 1) && high <= last - static_cast<double>(to.markers.size());
      };
      // A fill value that the type has anyway stays what it is.
      if (fill_ && decimals_ == 0 && std::erase(to.markers, *fill_) > 0) {
        double fill = 0;
        load(type_, 1, reinterpret_cast<const uint8_t*>(&*fill_), {&fill, 1});
        if (fill == std::round(fill) && (fill != 0 || *fill_ == 0) &&
            fits(std::min(least, fill), std::max(most, fill)))
          return to;
        to.markers = markers_;
      }
      if (fits(least, most)) return to;
    }
  }
  return std::nullopt;
}

std::optional<Narrowing> NarrowingFinder::asFloats() const {
  if (floats_ == 0) return std::nullopt;
  Narrowing to{{static_cast<uint32_t>(std::countr_zero(floats_))}, 0, markers_};
  std::erase_if(to.markers, [&](uint64_t marker) {
    const double value = floatAt(type_.element, reinterpret_cast<const uint8_t*>(&marker));
    return withFormatOf(to.type.element, [&]<class Format>(Format) { return holds<Format>(value); });
  });
  return to;
}

std::optional<Narrowing> NarrowingFinder::best() const {
  const std::optional<Narrowing> integers = asIntegers(), floats = asFloats();
  if (!integers || !floats) return integers ? integers : floats;
  // Of one width, the plainer: a float has NaN and -0 of its own.
  const bool arePlain = integers->decimals == 0 && integers->markers.empty();
  return integers->type.bytes() < floats->type.bytes() + arePlain ? integers : floats;
}

void narrow(NumberType from, const Narrowing& to, const uint8_t* input, size_t count, uint8_t* output) {
  convert(from, to, true, input, count, output);
}

void widen(NumberType from, const Narrowing& to, const uint8_t* input, size_t count, uint8_t* output) {
  convert(from, to, false, input, count, output);
}

}  // namespace packscope::filters
