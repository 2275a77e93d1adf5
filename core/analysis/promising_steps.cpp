#include "core/analysis/promising_steps.h"

#include <algorithm>

#include <array>
#include <cmath>
#include "core/codecs/earlier_messages.h"
#include "core/datasets/data_kinds.h"

namespace packscope {
namespace {

// Calls `visit` with the first chunks' bytes, and returns how many that were.
template <class Visit>
uint64_t forFirstChunks(const Dataset& dataset, uint64_t chunkBytes, Visit visit) {
  std::vector<uint8_t> start(std::min(dataset.measuredBytes, 2 * EarlierMessages::mostBytes));
  dataset.read(0, start);
  std::span<const uint8_t> rest = start;
  for (size_t i = 0, seen = 0; i < dataset.messages.size() && seen < EarlierMessages::mostKept; ++i) {
    for (uint64_t left = dataset.messages[i].bytes; left > 0; ++seen) {
      const uint64_t bytes = chunkBytes ? std::min(left, chunkBytes) : left;
      if (bytes > rest.size()) return start.size() - rest.size();
      visit(std::exchange(rest, rest.subspan(bytes)).first(bytes));
      left -= bytes;
    }
  }
  return start.size() - rest.size();
}

bool repeatsItself(const Dataset& dataset, uint64_t chunkBytes) {
  EarlierMessages earlier;
  uint64_t alike = 0;
  const uint64_t all = forFirstChunks(dataset, chunkBytes, [&](std::span<const uint8_t> chunk) {
    if (earlier.choose(chunk)) alike += chunk.size();
    earlier.keep(chunk);
  });
  return alike > all / 4;
}

// In bits for each byte, in the mean over stretches that are spread over the data. Shorter ones would read
// low on noise.
double entropyOfBytes(const Dataset& dataset) {
  const uint64_t count = std::clamp<uint64_t>(dataset.measuredBytes / (16 * KiB), 1, 300);
  std::vector<uint8_t> bytes(std::min(dataset.measuredBytes, 16 * KiB));
  double bits = 0;
  for (uint64_t i = 0; i < count; ++i) {
    dataset.read(dataset.measuredBytes / count * i, bytes);
    std::array<double, 256> shares{};
    for (const uint8_t byte : bytes) shares[byte] += 1 / static_cast<double>(bytes.size());
    for (const double share : shares) bits -= share > 0 ? share * std::log2(share) : 0;
  }
  return bits / static_cast<double>(count);
}

}  // namespace

std::vector<Steps> promisingSteps(const Dataset& dataset, uint64_t chunkBytes) {
  if (!dataset.hasBytes()) return {};
  if (dataset.base) return {{.usesEarlier = true}};
  if (areManyAndSmall(countChunks(dataset.messages, chunkBytes), dataset.measuredBytes)) {
    // Numbers and noise have no phrases that messages could share.
    constexpr double bitsOfText = 6.5;
    if (entropyOfBytes(dataset) < bitsOfText) return {Steps::parse("dict"), {.isStream = true}};
  }
  if (dataset.messages.size() > 1 && repeatsItself(dataset, chunkBytes)) return {{.usesEarlier = true}};
  return {};
}

}  // namespace packscope
