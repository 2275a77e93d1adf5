#include "core/datasets/repeats.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "core/base/units.h"
#include "core/os/memory.h"
#include "core/os/parallel.h"

namespace packscope {
namespace {

using Sighting = Repeats::Sighting;
using Bytes = std::span<const uint8_t>;

constexpr size_t nearbyBytes = 64;
constexpr size_t longCopyBytes = 224;

uint64_t keyAt(const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return (word ^ word >> 29) * 0x9E3779B97F4A7C15;
}

float entropyAround(Bytes bytes, uint64_t offset) {
  static const auto gains = [] {
    std::array<float, nearbyBytes> table{};
    for (size_t n = 1; n < nearbyBytes; ++n) table[n] = (n + 1) * std::log2(n + 1) - n * std::log2(n);
    return table;
  }();
  std::array<uint8_t, 256> counts{};
  float saved = 0;
  const uint64_t start = std::min(offset - std::min<uint64_t>(offset, 24), bytes.size() - nearbyBytes);
  for (const uint8_t byte : bytes.subspan(start, nearbyBytes)) saved += gains[counts[byte]++];
  constexpr float bitsOfNoise = 5.77F;  // As so few bytes show it.
  return std::max(6 - saved / nearbyBytes, 0.0F) / bitsOfNoise;
}

uint32_t sharedLength(Bytes bytes, uint64_t offset, uint64_t distance) {
  const uint8_t* const here = bytes.data() + offset;
  const uint8_t* const there = here - distance;
  const uint64_t ahead = std::min<uint64_t>(longCopyBytes, bytes.size() - offset);
  const uint64_t behind = std::min<uint64_t>(longCopyBytes, offset - distance);
  const std::reverse_iterator back(here);
  return (std::mismatch(here, here + ahead, there).first - here) +
         (std::mismatch(back, back + behind, std::reverse_iterator(there)).first - back);
}

// Returns a bit for each of 64 places in a row that is picked.
[[gnu::always_inline]] inline uint64_t pickAmong64(const uint8_t* at, uint32_t limit) {
  using Lots = uint32_t __attribute__((vector_size(32)));
  Lots found{};
  for (unsigned half = 0; half < 2; ++half) {
    for (unsigned phase = 0; phase < 4; ++phase) {
      Lots first, last;
      std::memcpy(&first, at + 32 * half + phase, sizeof first);
      std::memcpy(&last, at + 32 * half + phase + 4, sizeof last);
      found |= reinterpret_cast<Lots>(first * 0x9E3779B1 + last * 0x85EBCA77 + 0xC2B2AE3D <= limit) &
               (1U << (4 * half + phase));
    }
  }
  const auto lanes = reinterpret_cast<uint64_t __attribute__((vector_size(32)))>(found);
  if ((lanes[0] | lanes[1] | lanes[2] | lanes[3]) == 0) return 0;
  uint64_t places = 0;
  for (unsigned lane = 0; lane < 8; ++lane)
    places |= ((found[lane] & 15) | uint64_t{found[lane] >> 4} << 32) << 4 * lane;
  return places;
}

struct Picked {
  uint64_t offset;
  uint64_t key;
  float entropy;
};

// The loader would choose among them before TSan is set up.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
[[gnu::target_clones("avx2", "default")]]
#endif
void pickPlaces(Bytes bytes, uint64_t start, uint64_t end, uint32_t limit, std::vector<Picked>& picked) {
  std::array<Picked, 256> recent{};
  for (uint64_t group = start; group < end; group += 64) {
    for (uint64_t places = pickAmong64(bytes.data() + group, limit); places; places &= places - 1) {
      const uint64_t offset = group + std::countr_zero(places);
      const uint64_t key = keyAt(bytes.data() + offset) | 1;
      // A run would pick millions, none of which is new.
      if (Picked& last = recent[key >> 56]; last.key != key || offset - last.offset >= KiB)
        picked.push_back(last = {offset, key, entropyAround(bytes, offset)});
    }
  }
}

std::vector<Sighting> sightingsOf(const std::vector<std::vector<Picked>>& parts) {
  size_t count = 0;
  for (const std::vector<Picked>& part : parts) count += part.size();
  const int bits = std::bit_width(count + count / 2 + 1);
  std::vector<const Picked*> latest(size_t{1} << bits);
  std::vector<Sighting> sightings;
  sightings.reserve(count);
  for (const std::vector<Picked>& part : parts) {
    for (const Picked& now : part) {
      size_t slot = now.key >> (64 - bits);
      while (latest[slot] && latest[slot]->key != now.key) slot = (slot + 1) & (latest.size() - 1);
      sightings.push_back(
          {now.offset, latest[slot] ? now.offset - latest[slot]->offset : UINT64_MAX, now.entropy});
      latest[slot] = &now;
    }
  }
  return sightings;
}

}  // namespace

Repeats::Repeats(const Dataset& dataset)
    : bytes_(dataset.measuredBytes),
      rarity_(std::bit_width(bytes_ / (bytes_ > 8 * MiB ? 128 * KiB : 32 * KiB))) {
  if (bytes_ < 2 * nearbyBytes) return;
  const Mapping data = Mapping::readOnly(dataset.open(), bytes_);
  const uint64_t scanned = (bytes_ - 8) / 64 * 64;
  const uint64_t partBytes = std::max(2 * MiB, scanned / 64 / 64 * 64);
  std::vector<std::vector<Picked>> parts(scanned / partBytes + 1);
  inParallel(parts.size(), [&](size_t i) {
    pickPlaces(data.bytes(), i * partBytes, std::min((i + 1) * partBytes, scanned), UINT32_MAX >> rarity_,
               parts[i]);
  });
  sightings_ = sightingsOf(parts);
  for (Sighting& seen : sightings_) {
    if (seen.distance != UINT64_MAX) seen.length = sharedLength(data.bytes(), seen.offset, seen.distance);
  }
}

Repeats::Size Repeats::sizeOf(const std::vector<Message>& messages, uint64_t chunkBytes, uint64_t windowBytes,
                              bool isSequential, size_t pieces) const {
  constexpr int nearBits = 12;     // An excerpt's pieces hold such repeats too.
  constexpr double floor = 0.001;  // Even a run costs something.
  constexpr size_t places = 128;
  const double weight = std::ldexp(1, rarity_) / static_cast<double>(std::max<uint64_t>(bytes_, 1));
  std::array<double, places> sizes{};
  double cautious = floor;
  double hopeful = floor;
  double copies = 0;
  double squares = 0;
  MessageCursor cursor(messages);
  for (const auto& [offset, distance, entropy, length] : sightings_) {
    cursor.moveTo(offset);
    const uint64_t inMessage = offset - cursor.start();
    const uint64_t behind = isSequential ? offset : chunkBytes ? inMessage % chunkBytes : inMessage;
    double cost = weight * entropy;
    if (distance > std::min(behind, windowBytes)) {
      hopeful += cost;
    } else {
      const int farBits = static_cast<int>(std::bit_width(distance - 1)) - nearBits;
      if (farBits > 0 && length >= longCopyBytes) copies += weight;
      cost = farBits > 0 && length < longCopyBytes ? std::min(cost, weight * 2 * farBits / length) : 0;
    }
    sizes[offset / (bytes_ / places + 1)] += cost;
    cautious += cost;
    squares += cost * cost;
  }
  // Each piece stands for the places around it, so only what differs among those is left to chance.
  const size_t around = places / pieces;
  double variance = 0;
  for (size_t first = 0; first + around <= places; first += around) {
    const auto near = std::span(sizes).subspan(first, around);
    const double mean = std::reduce(near.begin(), near.end()) / static_cast<double>(around);
    for (const double size : near) variance += std::pow(size - mean, 2) / static_cast<double>(around - 1);
  }
  const auto count = static_cast<double>(around);
  const double uncopied = std::min(std::max(1 - copies, cautious), 1.0);
  return {cautious,
          hopeful,
          uncopied,
          std::sqrt(squares) / cautious,
          std::sqrt(copies * weight) / uncopied,
          std::sqrt(std::max(variance * count - squares, 0.0) * count) / cautious};
}

}  // namespace packscope
