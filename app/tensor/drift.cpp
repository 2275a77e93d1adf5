#include "app/tensor/drift.h"

#include <algorithm>
#include <cstring>

namespace packscope::pst {
namespace {

constexpr int64_t stretchBytes = 32 * KiB, probeBytes = 256, furthestDrift = 16 * KiB;

int64_t equalBytes(const uint8_t* one, const uint8_t* other, int64_t size) {
  constexpr uint64_t ones = 0x0101010101010101, low = 127 * ones;
  uint64_t unequal = 0;
  for (int64_t i = 0; i < size; i += 8) {
    uint64_t a = 0, b = 0;
    std::memcpy(&a, one + i, 8);
    std::memcpy(&b, other + i, 8);
    a ^= b;
    unequal += ((((a & low) + low) | a) >> 7 & ones) * ones >> 56;
  }
  return size - static_cast<int64_t>(unequal);
}

// The place within `reach` of `centre` that is most like the probe. A float32 that moved far keeps one byte.
std::optional<int64_t> placeLike(const uint8_t* probe, const InputStream& base, int64_t centre,
                                 int64_t reach) {
  const int64_t start = std::max<int64_t>(centre - reach, 0);
  std::vector<uint8_t> window(2 * reach + probeBytes);
  const auto size = static_cast<int64_t>(base.readAt(start, window));
  std::optional<int64_t> best;
  int64_t most = probeBytes / 5;
  for (int64_t at = 0; at + probeBytes <= size; ++at) {
    if (reach && equalBytes(probe, &window[at], 16) < 3) continue;
    const int64_t equal = equalBytes(probe, &window[at], probeBytes);
    if (equal <= most) continue;
    most = equal;
    best = start + at;
  }
  return best;
}

}  // namespace

std::vector<Extent> extentsLike(std::span<const uint8_t> bytes, const InputStream& base, uint64_t offset) {
  const auto size = static_cast<int64_t>(bytes.size()), baseSize = static_cast<int64_t>(base.size());
  std::vector<Extent> extents;
  auto origin = static_cast<int64_t>(offset);  // Of the first byte, by the drift so far.
  for (int64_t from = 0, nextSearch = 0, pause = stretchBytes; from < size; from += stretchBytes) {
    const int64_t to = std::min(from + stretchBytes, size), probe = (from + to - probeBytes) / 2;
    if (probe >= from && from >= nextSearch && !placeLike(&bytes[probe], base, origin + probe, 0)) {
      const std::optional<int64_t> place = placeLike(&bytes[probe], base, origin + probe, furthestDrift);
      if (place) origin = *place - probe;
      // Bytes that are like nothing should not cost a search each.
      nextSearch = from + pause;
      pause = place ? stretchBytes : std::min(2 * pause, 32 * stretchBytes);
    }
    const int64_t first = std::clamp(-origin, from, to), end = std::clamp(baseSize - origin, first, to);
    append(extents, {Extent::zeros, static_cast<uint32_t>(first - from)});
    append(extents, {0, static_cast<uint32_t>(end - first), static_cast<uint64_t>(origin + first)});
    append(extents, {Extent::zeros, static_cast<uint32_t>(to - end)});
  }
  return extents;
}

}  // namespace packscope::pst
