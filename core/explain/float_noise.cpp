// Which bits of a float's mantissa are noise.
#include <array>

#include "codecs/filters/floats.h"
#include "core/explain/bit_information.h"
#include "core/explain/item_findings.h"

namespace packscope {
namespace {

constexpr size_t fewestForNoise = 1024;
constexpr size_t mostLookedAt = 8192;

// Some values of a sample that are not missing, infinite or zero, and how well their neighbours predict them.
struct LookAtFloats {
  std::vector<uint64_t> words;
  std::vector<double> values;
  size_t zeros = 0;
  // For each way to predict, how many residuals have each number of bits.
  std::array<std::array<size_t, 65>, 4> residualBits{};

  template <class Format>
  void take(const ItemSample::Window& window, const MissingValues& missing, size_t step) {
    const size_t count = window.bytes.size() / Format::bytes;
    const size_t row = window.box.size.back() * 4 <= count ? window.box.size.back() : 1;
    const auto at = [&](size_t i) -> uint64_t { return Format::at(window.bytes.data(), i); };
    for (size_t i = 2 * row; i < count; i += step) {
      const auto word = Format::at(window.bytes.data(), i);
      if (!Format::isFinite(word) || missing.countIn(window.bytes.subspan(i * Format::bytes, Format::bytes)))
        continue;
      zeros += word == 0;
      if (word == 0) continue;
      words.push_back(word);
      values.push_back(Format::valueOf(word));
      const std::array guesses{at(i - 1), 2 * at(i - 1) - at(i - 2), at(i - row),
                               2 * at(i - row) - at(i - 2 * row)};
      for (size_t way = 0; way < guesses.size(); ++way)
        ++residualBits[way][std::bit_width(std::min(at(i) - guesses[way], guesses[way] - at(i)))];
    }
  }

  // The median of the best way. Bits above it follow from the neighbours, as all of a ramp's do.
  int unpredictedBits() const {
    int fewest = 64;
    for (const auto& counts : residualBits) {
      int bits = 0;
      for (size_t passed = counts[0]; 2 * passed < words.size(); passed += counts[bits]) ++bits;
      fewest = std::min(fewest, bits);
    }
    return fewest;
  }

  // Values on a coarse grid, or from a table, have bits that only look random one by one.
  bool repeatsTooOften(int lowBits, int noiseBits) {
    std::ranges::sort(words);
    const auto equalPairs = [&](int ignoredBits) {
      double pairs = 0;
      for (size_t i = 1, run = 0; i < words.size(); ++i) {
        run = words[i] >> ignoredBits == words[i - 1] >> ignoredBits ? run + 1 : 0;
        pairs += static_cast<double>(run);
      }
      return pairs;
    };
    return equalPairs(0) >
           static_cast<double>(words.size()) / 100 + std::ldexp(equalPairs(lowBits), 1 - noiseBits);
  }

  // Half the last place of a typical value with that many bits of mantissa, against the range.
  double percentFor(int keptBits) {
    const auto [least, most] = std::ranges::minmax(values);
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle, {}, [](double value) { return std::abs(value); });
    const double percent = std::ldexp(100, std::ilogb(*middle) - keptBits - 1) / (most - least);
    return *middle != 0 && std::isnormal(percent) ? percent : 0;
  }
};

}  // namespace

std::optional<Finding::NoiseBits> noiseInFloats(const Item& item, const ItemSample& sample,
                                                const ValueTally& tally) {
  const filters::NumberType type = numberTypeOf(item);
  const size_t count = sample.bytes.size() / type.bytes();
  if (!isFloat(type.element) || item.meaning.role != Meaning::Role::Values || count < fewestForNoise)
    return std::nullopt;
  Item marked = item;
  if (const uint8_t* marker = tally.missingValues().marker())
    marked.fill.assign(marker, marker + type.bytes());
  BitInformation information(marked);
  LookAtFloats look;
  const auto present = static_cast<size_t>(static_cast<double>(count) * (1 - tally.missingShare()));
  for (const ItemSample::Window& window : sample.windows) {
    information.take(window.bytes, window.box.size.back());
    filters::withFormatOf(type.element, [&]<class Format>(Format) {
      look.take<Format>(window, tally.missingValues(), present / mostLookedAt | 1);
    });
  }
  if (look.words.size() < fewestForNoise / 2 || information.pairs() < fewestForNoise / 2) return std::nullopt;

  const std::vector<BitInformation::Bit> bits = information.bits();
  const int mantissaBits = information.mantissaBits();
  const int lowBits = std::min(mantissaBits - information.keptMantissaBits(0.999), look.unpredictedBits());
  const auto noiseBits = static_cast<int>(std::count_if(
      bits.end() - lowBits, bits.end(), [](const BitInformation::Bit& bit) { return bit.entropy > 0.95; }));
  if (noiseBits < 4 || look.repeatsTooOften(lowBits, noiseBits)) return std::nullopt;

  double signal = 0;
  for (const BitInformation::Bit& bit : bits) signal += bit.information;
  const double values = static_cast<double>(item.bytes) / static_cast<double>(type.bytes()) *
                        (1 - tally.missingShare()) * static_cast<double>(look.words.size()) /
                        static_cast<double>(look.words.size() + look.zeros);
  // Trained weights tell nothing of their neighbours either, and yet their leading bits matter.
  const bool hasSignal = signal >= 1 && mantissaBits - lowBits >= 3;
  return Finding::NoiseBits{noiseBits, mantissaBits, static_cast<uint64_t>(values * noiseBits / 8),
                            hasSignal ? look.percentFor(mantissaBits - lowBits) : 0};
}

}  // namespace packscope
