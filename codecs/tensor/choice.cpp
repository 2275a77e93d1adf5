// Estimates what each treatment would cost. SPDX-License-Identifier: MIT
#include "codecs/tensor/choice.h"

#include <algorithm>

#include "codecs/tensor/dictionary.h"
#include "codecs/tensor/sparse.h"
#include "codecs/tensor/statistics.h"

namespace packscope::tensor {
namespace {

constexpr size_t pieceBytes = 128, mostPieces = 16;
constexpr size_t mostSampleBytes = pieceBytes * mostPieces;

// Pieces from all over a block. They start at multiples of 8, so bytes keep their planes.
struct Sample {
  Sample(const uint8_t* block, size_t blockSize) : block(block), blockSize(blockSize) {
    const size_t usable = blockSize - 2 * longestStride;
    pieces = std::min(usable / pieceBytes, blockSize <= 8192 ? mostPieces / 2 : mostPieces);
    size = pieces * pieceBytes;
    const size_t step = usable / pieces / 8 * 8;
    for (size_t i = 0; i < pieces; ++i)
      starts[i] = longestStride + i * step + scatter(i, step - pieceBytes) / 8 * 8;
    gather(0, bytes);
  }

  // The same pieces, moved by up to 8 bytes either way.
  void gather(ptrdiff_t offset, uint8_t* output) const {
    for (size_t i = 0; i < pieces; ++i)
      std::memcpy(output + i * pieceBytes, block + starts[i] + offset, pieceBytes);
  }
  // The sample's share of bytes that the block has once.
  uint32_t shareOf(size_t onceBytes) const { return onceBytes * 8 * bit * size / blockSize; }

  const uint8_t* block;
  size_t blockSize;
  size_t pieces = 0;
  size_t size = 0;
  size_t starts[mostPieces];
  alignas(64) uint8_t bytes[mostSampleBytes];
};

// Plane i of elements of `width` bytes is at width + i.
struct PlaneCounts {
  PlaneCounts(const uint8_t* bytes, size_t size) {
    std::fill(counts + widestElement, counts + 2 * widestElement, Histogram{});
    for (size_t i = 0; i < size; i += widestElement) {
#pragma GCC unroll 8
      for (size_t plane = 0; plane < widestElement; ++plane)
        ++counts[widestElement + plane][bytes[i + plane]];
    }
    for (size_t width = widestElement / 2; width > 0; width /= 2) {
      for (size_t i = 0; i < width; ++i) {
        for (size_t v = 0; v < 256; ++v)
          counts[width + i][v] = counts[2 * width + i][v] + counts[3 * width + i][v];
      }
    }
    for (size_t i = 1; i < 2 * widestElement; ++i) costs[i] = costOf(counts[i]);
  }

  alignas(64) Histogram counts[2 * widestElement];
  uint32_t costs[2 * widestElement];
};

void addPlane(Plan& plan, size_t plane, uint32_t cost, size_t count, const Sample& sample) {
  constexpr size_t usualCodeBytes = 24;
  const bool flat = count >= 128 && cost >= count * flatCost;
  plan.flatPlanes |= unsigned{flat} << plane;
  plan.cost +=
      std::min<uint32_t>(cost + (cost > 4 * bit ? sample.shareOf(usualCodeBytes) : 0), count * 8 * bit);
}

// Replaces `best` only for a gain that is worth more work, and that chance does not explain.
void consider(Plan& best, const Plan& plan) {
  if (uint64_t{plan.cost} + plan.cost / 64 < best.cost) best = plan;
}

Plan planPlanes(const PlaneCounts& planes, const Sample& sample) {
  Plan best{.cost = UINT32_MAX};
  for (size_t width = 1; width <= widestElement; width *= 2) {
    Plan plan{.tag = {Treatment::Planes, width}};
    for (size_t i = 0; i < width; ++i)
      addPlane(plan, i, planes.costs[width + i], sample.size / width, sample);
    if (width == 1 && plan.flatPlanes) plan.tag.treatment = Treatment::Stored;
    if (width == widestElement) plan.cost += plan.cost / 128;  // So few bytes a plane often mislead.
    consider(best, plan);
  }
  return best;
}

void considerDifferences(Plan& best, const Sample& sample) {
  if (sample.pieces < 2) return;
  // Neighbours have to be more alike than bytes of the same plane from another piece.
  const size_t compared = sample.size - pieceBytes;
  uint32_t least = distanceBetween(sample.bytes, sample.bytes + pieceBytes, compared) / 16 * 15;
  alignas(64) uint8_t earlier[mostSampleBytes];
  size_t bestStride = 0;
  for (const size_t stride : {1, 2, 3, 4, 6, 8}) {
    sample.gather(-static_cast<ptrdiff_t>(stride), earlier);
    const uint32_t distance = distanceBetween(sample.bytes, earlier, compared);
    if (distance >= least) continue;
    least = distance;
    bestStride = stride;
  }
  if (!bestStride) return;
  sample.gather(-static_cast<ptrdiff_t>(bestStride), earlier);
  for (size_t i = 0; i < sample.size; ++i) earlier[i] = sample.bytes[i] - earlier[i];
  Plan plan = planPlanes(PlaneCounts(earlier, sample.size), sample);
  plan.tag.treatment = Treatment::Differences;
  plan.stride = bestStride;
  consider(best, plan);
}

// A number ends with its most predictable byte, which shows where elements start in a cut-out piece.
size_t leadOf(const PlaneCounts& planes, size_t width, const Sample& sample) {
  const uint32_t* const costs = planes.costs + width;
  const size_t top = std::min_element(costs, costs + width) - costs;
  return costs[top] + sample.size / width * bit / 2 < costs[width - 1] ? top + 1 : 0;
}

Plan planSparse(const PlaneCounts& planes, const Sample& sample, Tag tag, const uint8_t* elements) {
  const size_t count = sample.size / tag.width;
  uint8_t bitmap[mostSampleBytes / 8], kept[mostSampleBytes + 16];
  const size_t keptCount = squeeze(tag.width, 0, elements, count, bitmap, kept);
  if (keptCount > count - count / 32) return {.cost = UINT32_MAX};

  Histogram counts{};
  for (size_t i = 0; i < bitmapBytes(count); ++i) ++counts[bitmap[i]];
  Plan plan{.tag = tag, .cost = std::min<uint32_t>(costOf(counts), count * bit) + sample.shareOf(16)};
  for (size_t i = 0; i < tag.width; ++i) {
    counts = planes.counts[tag.width + (i + tag.lead) % tag.width];
    counts[0] -= std::min<uint32_t>(counts[0], count - keptCount);
    addPlane(plan, i, costOf(counts), keptCount, sample);
  }
  return plan;
}

Plan planDictionary(const PlaneCounts& planes, const Sample& sample, Tag tag, const uint8_t* elements) {
  const size_t count = sample.size / tag.width;
  const uint32_t* const costs = planes.costs + tag.width;
  // The bytes of 256 values collide, so none of their planes is flat.
  const bool tooVaried = *std::max_element(costs, costs + tag.width) > count * (8 * bit - bit / 4);
  Dictionary dictionary;
  uint8_t indices[mostSampleBytes];
  if (tooVaried || !dictionary.index(tag.width, elements, count, indices)) return {.cost = UINT32_MAX};
  Histogram counts{};
  countSample(indices, count, count, counts);
  // Values seen once and twice tell how many more the block has (Chao's estimate).
  uint32_t once = 0, twice = 0;
  for (const uint32_t seen : counts) {
    once += seen == 1;
    twice += seen == 2;
  }
  const size_t expected = dictionary.size + once * once / (2 * twice + 1);
  if (expected > 2 * Dictionary::mostEntries || once > 4 + 16 * twice) return {.cost = UINT32_MAX};
  return {
      .tag = tag,
      .cost = costOf(counts) + sample.shareOf(std::min(expected, Dictionary::mostEntries) * tag.width + 24)};
}

uint64_t nonZeroBytes(uint64_t word) {
  constexpr uint64_t ones = 0x0101010101010101, low = 127 * ones;
  return ((((word & low) + low) | word) >> 7 & ones) * ones >> 56;
}

struct LzEstimate {
  uint32_t cost;
  uint32_t phrases;  // Matches that are neither runs nor mostly zeros.
};

// Matches of 8 bytes within the sample, then the further ones that RepeatFinder saw.
LzEstimate estimateLz(const Sample& sample, uint32_t literalsCost, uint32_t repeatedShare) {
  constexpr uint32_t matchCost = 20 * bit;
  uint16_t places[1024] = {};
  uint32_t matches = 0, phrases = 0, matchedWords = 0, previous = 0, previousDistance = 0;
  for (size_t i = 4; i + 8 <= sample.size; i += 4) {
    const auto word = load<uint64_t>(sample.bytes + i);
    uint16_t& place = places[word * 0x9E3779B97F4A7C15 >> 54];
    const uint32_t hit = load<uint64_t>(sample.bytes + place) == word;
    const uint32_t distance = hit ? i - place : 0;
    place = i;
    matches += hit & (distance != previousDistance);
    previousDistance = distance;
    phrases += (distance > 8) & (nonZeroBytes(word) >= 5);
    matchedWords += hit | previous;
    previous = hit;
  }
  const size_t words = sample.size / 4;
  const uint64_t near = uint64_t{literalsCost} * (words - matchedWords) / words + matches * matchCost;
  const uint32_t cost =
      near * (256 - repeatedShare) / 256 + sample.size * repeatedShare / 4 + sample.shareOf(24);
  return {cost, phrases};
}

// Text, code and records have many more matches than a sample shows, so zstd tries a stretch of them.
uint32_t tryLz(const Sample& sample, uint32_t plainCost, ZSTD_CCtx* lz) {
  uint8_t frame[6 * 1024];
  const size_t size = std::min(sample.blockSize, sizeof frame);
  const uint8_t* const stretch = sample.block + (sample.blockSize - size) / 2;
  const uint64_t written = ZSTD_compressCCtx(lz, frame, sizeof frame, stretch, size, 1);
  if (ZSTD_isError(written)) return UINT32_MAX;
  Histogram counts{};
  countSample(stretch, size, size, counts);
  const uint64_t cost = written * 8 * bit, entropy = costOf(counts);
  if (size == sample.blockSize) return cost * sample.size / size;
  if (cost * 10 >= entropy * 9) return UINT32_MAX;
  return plainCost * cost / entropy * 13 / 16;  // With a whole block behind it, zstd finds more.
}

}  // namespace

uint32_t costAtAGlance(const uint8_t* block, size_t size) {
  Histogram counts{};
  const size_t sampled = countSample(block, size, 1024, counts);
  return costOf(counts) / sampled;
}

Choice choose(const uint8_t* block, size_t size, LzHints hints, ZSTD_CCtx* lz) {
  if (size < pieceBytes + 2 * longestStride)
    return {.best = {.tag = {Treatment::Planes}}, .expectedBytes = size};
  const Sample sample(block, size);
  const PlaneCounts planes(sample.bytes, sample.size);
  Plan best = planPlanes(planes, sample);
  const size_t planeWidth = best.tag.width, zeros = planes.counts[1][0];
  // The rest of the block may still hold a few rows of numbers.
  if (zeros == sample.size) return {.best = {.tag = {Treatment::Sparse, 4}}};

  Plan dictionary{.cost = UINT32_MAX};
  for (size_t width = 2; width <= std::max<size_t>(planeWidth, 4); width *= 2) {
    const size_t lead = leadOf(planes, width, sample);
    alignas(64) uint8_t moved[mostSampleBytes];
    if (lead) sample.gather(lead, moved);
    const uint8_t* const elements = lead ? moved : sample.bytes;
    if (zeros > sample.size / 32) {
      consider(best, planSparse(planes, sample, {Treatment::Sparse, width, lead}, elements));
    }
    if (width == 2 && planeWidth > 2) continue;
    // Pairs of values look cheap in a sample, but a block has too many.
    if (width == widestElement && dictionary.cost != UINT32_MAX) break;
    consider(dictionary, planDictionary(planes, sample, {Treatment::Dictionary, width, lead}, elements));
  }
  considerDifferences(best, sample);

  // Runs of zeros are matches, and make the other bytes look cheaper than they are.
  Histogram literals = planes.counts[1];
  literals[0] = std::min(zeros, (sample.size - zeros) / 4 + 1);
  const uint64_t literalsCost =
      uint64_t{costOf(literals)} * sample.size / (sample.size - zeros + literals[0]);
  LzEstimate estimate = estimateLz(sample, literalsCost, hints.repeatedShare);
  const uint32_t toBeat = std::min(best.cost, dictionary.cost);
  const bool isClose = estimate.cost >= toBeat - toBeat / 32 && estimate.cost < 2 * toBeat;
  if (isClose && (estimate.phrases >= 2 || hints.repeatedShare || hints.followsLz)) {
    estimate.cost = std::min(estimate.cost, tryLz(sample, planes.costs[1], lz));
  }
  consider(best, {.tag = {Treatment::Lz}, .cost = estimate.cost});

  Choice choice{best, best};
  consider(choice.best, dictionary);
  choice.expectedBytes = uint64_t{choice.best.cost} * size / (sample.size * 8 * bit);
  return choice;
}

}  // namespace packscope::tensor
