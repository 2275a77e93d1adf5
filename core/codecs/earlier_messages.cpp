#include "core/codecs/earlier_messages.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/base/error.h"

namespace packscope {
namespace {

constexpr size_t smallestKept = 64;

// Calls `visit` with the offsets of `count` words. Uneven steps keep them from falling in step with rows.
template <class Visit>
void forSampledWords(size_t size, size_t count, Visit visit) {
  const size_t stride = count ? size / 8 / count : 0;
  for (uint64_t i = 0; i < count; ++i)
    visit(8 * (i * stride + (uint64_t{static_cast<uint32_t>(i * 2654435761)} * stride >> 32)));
}

uint64_t wordAt(const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

std::vector<uint64_t> sampleOf(std::span<const uint8_t> message) {
  std::vector<uint64_t> sample;
  const size_t count = std::clamp<size_t>(message.size() / 64, 8, 64);
  sample.reserve(count);
  forSampledWords(message.size(), count, [&](size_t at) { sample.push_back(wordAt(&message[at])); });
  return sample;
}

unsigned countEqualBytes(const std::vector<uint64_t>& a, const std::vector<uint64_t>& b) {
  const auto* left = reinterpret_cast<const uint8_t*>(a.data());
  const auto* right = reinterpret_cast<const uint8_t*>(b.data());
  uint16_t equal = 0;
  for (size_t i = 0; i < 8 * a.size(); ++i) equal += left[i] == right[i];
  return equal;
}

// The order-0 entropy of some words, with a table for each byte of a 4-byte element.
class PlaneEntropy {
 public:
  static constexpr size_t mostWords = 256;

  void add(uint64_t word) {
    static const auto gains = [] {
      std::array<float, 2 * mostWords> table{};
      for (size_t n = 1; n < table.size(); ++n)
        table[n] = static_cast<float>(double(n + 1) * std::log2(n + 1) - double(n) * std::log2(n));
      return table;
    }();
    for (size_t k = 0; k < 8; ++k) saved_ += gains[counts_[k % 4][static_cast<uint8_t>(word >> 8 * k)]++];
    inAPlane_ += 2;
  }
  double bits() const { return inAPlane_ > 0 ? 4 * inAPlane_ * std::log2(inAPlane_) - saved_ : 0; }

 private:
  std::array<std::array<uint16_t, 256>, 4> counts_{};
  double saved_ = 0;
  double inAPlane_ = 0;
};

}  // namespace

uint8_t EarlierMessages::choose(Bytes message) const {
  const auto sameSize = bySize_.find(message.size());
  if (sameSize == bySize_.end()) return 0;
  const std::vector<uint64_t> sample = sampleOf(message);
  uint8_t best = 0;
  unsigned mostEqual = sample.size();  // An eighth of the bytes.
  auto kept = sameSize->second.rbegin();
  for (unsigned number = 1; number <= UINT8_MAX && kept != sameSize->second.rend(); ++number, ++kept) {
    if (const unsigned equal = countEqualBytes(sample, kept->sample); equal > mostEqual) {
      mostEqual = equal;
      best = number;
    }
  }
  return best && differencePays(message, find(message.size(), best).data()) ? best : 0;
}

EarlierMessages::Bytes EarlierMessages::find(size_t size, uint8_t number) const {
  const auto sameSize = bySize_.find(size);
  if (sameSize == bySize_.end() || number > sameSize->second.size())
    throw Error("a message refers to an earlier one that is not there");
  return (sameSize->second.end() - number)->bytes;
}

void EarlierMessages::keep(Bytes message) {
  if (message.size() < smallestKept || message.size() > mostBytes) return;
  for (; bytes_ + message.size() > mostBytes || sizes_.size() == mostKept; sizes_.pop_front()) {
    const auto oldest = bySize_.find(sizes_.front());
    bytes_ -= oldest->first;
    oldest->second.pop_front();
    if (oldest->second.empty()) bySize_.erase(oldest);
  }
  bySize_[message.size()].push_back({{message.begin(), message.end()}, sampleOf(message)});
  sizes_.push_back(message.size());
  bytes_ += message.size();
}

bool differencePays(std::span<const uint8_t> message, const uint8_t* earlier) {
  // A codec can also predict a number from the one before it, which a difference spoils.
  PlaneEntropy plain;
  PlaneEntropy fromFourBack;
  PlaneEntropy fromEightBack;
  PlaneEntropy difference;
  forSampledWords(message.size(), std::min(message.size() / 8, PlaneEntropy::mostWords), [&](size_t at) {
    const uint64_t word = wordAt(&message[at]);
    const uint64_t before = at ? wordAt(&message[at - 8]) : 0;
    plain.add(word);
    fromFourBack.add(word ^ (word << 32 | before >> 32));
    fromEightBack.add(word ^ before);
    difference.add(word ^ wordAt(earlier + at));
  });
  constexpr double clearly = 0.95;
  return difference.bits() <
         clearly * std::min({plain.bits(), fromFourBack.bits(), fromEightBack.bits()}) - 1;
}

void xorBytes(std::span<const uint8_t> message, const uint8_t* earlier, uint8_t* output) {
  const auto differ = [](uint8_t a, uint8_t b) { return static_cast<uint8_t>(a ^ b); };
  // Told that the two are one, the compiler still uses vectors.
  output == message.data() ? std::transform(output, output + message.size(), earlier, output, differ)
                           : std::transform(message.begin(), message.end(), earlier, output, differ);
}

}  // namespace packscope
