#include "core/explain/bit_information.h"

#include <fmt/format.h>

#include <numeric>

#include "codecs/filters/floats.h"
#include "core/datasets/sample.h"

namespace packscope {
namespace {

double entropyOfShares(std::initializer_list<double> shares) {
  double bits = 0;
  for (const double share : shares) bits -= share > 0 ? share * std::log2(share) : 0;
  return bits;
}

double allInformationOf(const std::vector<BitInformation::Bit>& bits) {
  return std::transform_reduce(bits.begin(), bits.end(), 0.0, std::plus(),
                               std::mem_fn(&BitInformation::Bit::information));
}

}  // namespace

bool BitInformation::applies(const Item& item) {
  const size_t width = bytesOfType(item.type);
  return std::has_single_bit(width) && width <= 8 && !item.type.starts_with("complex");
}

BitInformation::BitInformation(const Item& item) : width_(bytesOfType(item.type)) {
  for (Tally& tally : ways_) tally.counts.resize(width_);
  if (const packscope_element element = elementOfType(item.type); isFloat(element))
    mantissaBits_ = filters::withFormatOf(element, []<class Format>(Format) { return Format::mantissaBits; });
  std::vector<std::string> markers{item.fill};
  for (const double value : item.meaning.missing)
    markers.push_back(elementFromText(item.type, fmt::format("{}", value)));
  for (const std::string& marker : markers) {
    uint64_t word = 0;
    if (marker.size() == width_) std::memcpy(&word, marker.data(), width_);
    if (word) markers_.push_back(word);  // Zarr has a fill value for every array, and 0 is then mostly data.
  }
}

BitInformation::BitInformation(const Dataset& dataset, size_t item, uint64_t mostBytes)
    : BitInformation(dataset.items.at(item)) {
  uint64_t start = 0;
  size_t message = 0;
  for (const DatasetItem& before : std::span(dataset.items).first(item)) {
    start += before.measuredBytes;
    message += before.messages;
  }
  const Sample sample(dataset.items[item].measuredBytes, mostBytes, 8);
  std::vector<uint8_t> bytes;
  uint64_t offset = 0;
  for (const Message& one : std::span(dataset.messages).subspan(message, dataset.items[item].messages)) {
    for (const Extent& part : sample.within({std::exchange(offset, offset + one.bytes), one.bytes})) {
      bytes.resize(part.bytes / width_ * width_);
      dataset.read(start + part.offset / width_ * width_, bytes);
      take(bytes, one.shape.channels > 1 ? one.shape.channels : one.shape.width);
    }
  }
}

template <class Word>
void BitInformation::count(std::span<const uint8_t> bytes, uint64_t distance, Tally& tally) const {
  const auto infinity =
      static_cast<Word>(mantissaBits_ ? uint64_t{Word(~Word{0})} >> 1 >> mantissaBits_ << mantissaBits_ : 0);
  const auto wordAt = [&](size_t index) {
    Word word;
    std::memcpy(&word, &bytes[index * sizeof(Word)], sizeof(Word));
    return word;
  };
  const auto isMissing = [&](Word word) {
    return (infinity && (word & infinity) == infinity) || std::ranges::count(markers_, word) > 0;
  };
  for (size_t i = distance; i < bytes.size() / sizeof(Word); ++i) {
    const uint64_t one = wordAt(i - distance);
    const uint64_t next = wordAt(i);
    if (isMissing(one) || isMissing(next)) continue;
    ++tally.pairs;
    for (size_t byte = 0; byte < sizeof(Word); ++byte) {
      ++tally.counts[byte][0][one >> 8 * byte & 255];
      ++tally.counts[byte][1][next >> 8 * byte & 255];
      ++tally.counts[byte][2][(one & next) >> 8 * byte & 255];
    }
  }
}

void BitInformation::take(std::span<const uint8_t> bytes, uint64_t rowElements) {
  const auto countWords = width_ == 1   ? &BitInformation::count<uint8_t>
                          : width_ == 2 ? &BitInformation::count<uint16_t>
                          : width_ == 4 ? &BitInformation::count<uint32_t>
                                        : &BitInformation::count<uint64_t>;
  (this->*countWords)(bytes, 1, ways_[0]);
  if (rowElements > 1) (this->*countWords)(bytes, rowElements, ways_[1]);
}

std::vector<BitInformation::Bit> BitInformation::bitsOf(const Tally& tally) const {
  const auto pairs = static_cast<double>(std::max<uint64_t>(tally.pairs, 1));
  // Twice the pairs times the information in nats is chi-squared by chance. One bit in a hundred items may
  // pass.
  constexpr double chiSquaredOfChance = 14.3;
  const double byChance = chiSquaredOfChance / (2 * pairs * std::log(2));
  std::vector<Bit> bits;
  for (size_t bit = 8 * width_; bit-- > 0;) {
    const auto shareSet = [&](size_t which) {
      uint64_t ones = 0;
      for (size_t value = 0; value < 256; ++value)
        ones += value >> bit % 8 & 1 ? tally.counts[bit / 8][which][value] : 0;
      return static_cast<double>(ones) / pairs;
    };
    const double one = shareSet(0);
    const double next = shareSet(1);
    const double both = shareSet(2);
    const double entropy = entropyOfShares({one, 1 - one});
    const double information = entropy + entropyOfShares({next, 1 - next}) -
                               entropyOfShares({both, one - both, next - both, 1 - one - next + both});
    bits.push_back({entropy, information > byChance ? std::min(information, entropy) : 0});
  }
  return bits;
}

std::vector<BitInformation::Bit> BitInformation::bits() const {
  return std::ranges::max(bitsOf(ways_[0]), bitsOf(ways_[1]), {}, allInformationOf);
}

int BitInformation::keptMantissaBits(double share) const {
  const std::vector<Bit> all = bits();
  double spare = (1 - share) * allInformationOf(all);
  int kept = mantissaBits_;
  for (auto bit = all.rbegin(); kept > 0 && (spare -= bit->information) >= 0; ++bit) --kept;
  return kept;
}

}  // namespace packscope
