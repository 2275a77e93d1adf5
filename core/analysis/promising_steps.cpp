#include "core/analysis/promising_steps.h"

#include <algorithm>

#include "core/analysis/data_profile.h"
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

}  // namespace

std::vector<Steps> promisingSteps(const Dataset& dataset, uint64_t chunkBytes) {
  if (!dataset.hasBytes()) return {};
  if (dataset.base) return {{.usesEarlier = true}};
  if (areManyAndSmall(countChunks(dataset.messages, chunkBytes), dataset.measuredBytes)) {
    // Numbers and noise have no phrases that messages could share.
    constexpr double bitsOfText = 6.5;
    if (DataProfile(dataset, 1).whole.entropy < bitsOfText) return {Steps::parse("dict"), {.isStream = true}};
  }
  if (dataset.messages.size() > 1 && repeatsItself(dataset, chunkBytes)) return {{.usesEarlier = true}};
  return {};
}

}  // namespace packscope
