// Calm and rough stretches get codes of their own, by classes of groups. SPDX-License-Identifier: MIT
#include "codecs/tensor/numbers/residuals.h"

#include <utility>

namespace packscope::tensor {
namespace {

constexpr size_t mostClasses = 8, leastGroupsInClass = 128;
constexpr size_t mostWeight = 255 * tokenGroup;

unsigned weightOf(const uint8_t* group) {
  constexpr uint64_t ones = 0x0001000100010001, even = 255 * ones;
  const auto first = load<uint64_t>(group), second = load<uint64_t>(group + 8);
  return ((first & even) + (first >> 8 & even) + (second & even) + (second >> 8 & even)) * ones >> 48;
}

// Sorts groups by the sum of their tokens, into classes of about the same size.
struct Classifier {
  static constexpr size_t places = 96, groupsInPlace = 3;

  Classifier(const uint8_t* tokens, size_t groups, size_t wanted) : tokens(tokens), groups(groups) {
    uint8_t counts[mostWeight + 1] = {};
    for (size_t place = 0; place < places; ++place) {
      ++counts[weightOf(groupAt(place))];
      ++counts[weightOf(groupAt(place) + (groupsInPlace - 1) * tokenGroup)];
    }
    size_t weight = 0;
    for (size_t left = 2 * places; left && size < wanted; ++size) {
      const size_t first = weight, share = left / (wanted - size);
      size_t taken = 0;
      while (!taken || taken < share) taken += counts[weight++];
      left -= taken;
      // Groups of zeros cost nothing only as long as they stay among themselves.
      if (!left && weight == 1) left = counts[weight] = 1;
      std::fill(classOf + first, classOf + (left ? weight : mostWeight + 1), size);
    }
  }

  const uint8_t* groupAt(size_t place) const {
    const size_t step = groups / places;
    return tokens + (place * step + scatter(place, step - groupsInPlace)) * tokenGroup;
  }

  // Whether the classes save enough of all that the block takes.
  bool pays(size_t rawBytes) const {
    Histogram counts[mostClasses] = {}, all{}, changes{};
    for (size_t place = 0; place < places; ++place) {
      const uint8_t* group = groupAt(place);
      for (size_t i = 1; i < groupsInPlace; ++i) {
        const uint8_t before = classOf[weightOf(group)], own = classOf[weightOf(group += tokenGroup)];
        ++changes[(own - before) % mostClasses];
        for (size_t j = 0; j < tokenGroup; ++j) ++counts[own][group[j]];
      }
    }
    constexpr size_t sampled = places * (groupsInPlace - 1), usualCodeBytes = 40;
    uint64_t apart = costOf(changes) + (size * usualCodeBytes + rawBytes / 200) * 8 * bit * sampled / groups;
    for (size_t i = 0; i < size; ++i) {
      apart += costOf(counts[i]);
      for (size_t token = 0; token < 256; ++token) all[token] += counts[i][token];
    }
    return apart + apart / 200 < costOf(all);
  }

  const uint8_t* tokens;
  size_t groups;
  size_t size = 0;
  uint8_t classOf[mostWeight + 1];
};

// Where each class starts when the groups are sorted by class, and where the last ends.
std::array<size_t, mostClasses + 1> startsOf(const uint8_t* classes, size_t groups) {
  Histogram counts{};
  countSample(classes, groups, groups, counts);
  std::array<size_t, mostClasses + 1> starts{};
  for (size_t i = 0; i < mostClasses; ++i) starts[i + 1] = starts[i] + counts[i] * tokenGroup;
  return starts;
}

// Fewer kinds of token are quicker to code, and more follow a distribution with several peaks.
unsigned choosePrecision(Integers residuals) {
  const Precisions range = precisionsFor(residuals);
  unsigned best = std::max(range.lowest, usualPrecision);
  ResidualSample sample(residuals);
  if (!sample.groups) return best;
  sample.gather();
  const uint64_t usual = sample.bitsOfAll(best);
  if (range.highest > best && sample.bitsOfAll(range.highest) < usual - usual / 50) return range.highest;
  if (range.lowest < best && sample.bitsOfAll(range.lowest) < usual + usual / 400) best = range.lowest;
  return best;
}

}  // namespace

ResidualSample::ResidualSample(Integers all)
    : groups(std::min(all.count / tokenGroup, std::clamp<size_t>(all.count / 512, 24, mostGroups))),
      all_(all),
      step_(all.count / std::max<size_t>(groups, 1)) {}

void ResidualSample::gather() {
  all_.visit([&](const auto* values) {
    constexpr size_t groupBytes = tokenGroup * sizeof *values;
    for (size_t i = 0; i < groups; ++i) std::memcpy(bytes + i * groupBytes, values + startOf(i), groupBytes);
  });
}

uint64_t ResidualSample::bitsOfAll(unsigned precision, size_t zeros) {
  const size_t count = groups * tokenGroup;
  if (!count) return all_.count * all_.width * 8;
  uint8_t tokens[mostGroups * tokenGroup];
  findTokens(integers(), precision, tokens);
  Histogram counts{};
  countSample(tokens, count, count, counts);
  counts[0] -= zeros;
  uint32_t rawBits = 0, kinds = 0;
  for (unsigned token = 0; token < 256; ++token) {
    rawBits += counts[token] * rawBitsOf(token, precision);
    kinds += counts[token] != 0;
  }
  return (costOf(counts) + uint64_t{rawBits} * bit) * all_.count / (count * bit) + 5 * kinds;
}

uint8_t* ResidualCoder::encode(PlaneCoder& planes, Integers residuals, uint8_t* output) {
  const size_t count = inWholeGroups(residuals.count);
  std::memset(residuals.bytes + residuals.count * residuals.width, 0,
              (count - residuals.count) * residuals.width);
  residuals.count = count;
  for (size_t start = 0; start < count; start += blockBytes) {
    const Integers block = residuals.part(start, blockBytes);
    const unsigned precision = choosePrecision(block);
    uint8_t* const raw = output + sizeof(uint32_t);
    uint8_t* const end = splitResiduals(block, precision, tokens_.bytes, raw);
    put<uint32_t>(output, (end - raw) << 3 | precision);
    output = encodeTokens(planes, block.count, end - raw, end);
  }
  return output;
}

uint8_t* ResidualCoder::encodeTokens(PlaneCoder& planes, size_t count, size_t rawBytes, uint8_t* output) {
  const size_t groups = count / tokenGroup;
  const auto inOnePlane = [&] { return planes.encodeTokens(tokens_.bytes, count, put<uint8_t>(output, 0)); };
  if (groups < 4 * leastGroupsInClass) return inOnePlane();
  const Classifier classifier(tokens_.bytes, groups, groups < 32 * leastGroupsInClass ? 4 : 5);
  if (!classifier.pays(rawBytes)) return inOnePlane();

  uint8_t before = 0;
  for (size_t i = 0; i < groups; ++i) {
    classes_[i] = classifier.classOf[weightOf(tokens_.bytes + i * tokenGroup)];
    changes_[i] = (classes_[i] - std::exchange(before, classes_[i])) % mostClasses;
  }
  output = planes.encodeTokens(changes_, groups, put<uint8_t>(output, 1));
  const auto starts = startsOf(classes_, groups);
  auto next = starts;
  for (size_t i = 0; i < groups; ++i) {
    std::memcpy(byClass_.bytes + next[classes_[i]], tokens_.bytes + i * tokenGroup, tokenGroup);
    next[classes_[i]] += tokenGroup;
  }
  for (size_t i = 0; i < mostClasses; ++i) {
    if (next[i] > starts[i])
      output = planes.encodeTokens(byClass_.bytes + starts[i], next[i] - starts[i], output);
  }
  return output;
}

void ResidualCoder::decode(PlaneCoder& planes, Reader& reader, Integers residuals) {
  residuals.count = inWholeGroups(residuals.count);
  for (size_t start = 0; start < residuals.count; start += blockBytes) {
    const Integers block = residuals.part(start, blockBytes);
    const auto header = reader.get<uint32_t>();
    const Reader raw(reader.take(header >> 3), header >> 3);
    decodeTokens(planes, reader, block.count);
    joinResiduals(tokens_.bytes, header & 7, raw, block);
  }
}

void ResidualCoder::decodeTokens(PlaneCoder& planes, Reader& reader, size_t count) {
  if (!reader.varint(1)) return planes.decode(1, reader, count, tokens_.bytes);
  const size_t groups = count / tokenGroup;
  planes.decode(1, reader, groups, changes_);
  uint8_t sum = 0;
  for (size_t i = 0; i < groups; ++i) classes_[i] = (sum += changes_[i]) % mostClasses;
  auto next = startsOf(classes_, groups);
  for (size_t i = 0; i < mostClasses; ++i) {
    if (next[i + 1] > next[i]) planes.decode(1, reader, next[i + 1] - next[i], byClass_.bytes + next[i]);
  }
  for (size_t i = 0; i < groups; ++i) {
    std::memcpy(tokens_.bytes + i * tokenGroup, byClass_.bytes + next[classes_[i]], tokenGroup);
    next[classes_[i]] += tokenGroup;
  }
}

}  // namespace packscope::tensor
