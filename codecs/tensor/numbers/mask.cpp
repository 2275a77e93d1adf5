// A mask is a bitmap, stored as it is or as where it changes. SPDX-License-Identifier: MIT
#include "codecs/tensor/numbers/mask.h"

#include "codecs/tensor/sparse.h"

namespace packscope::tensor {

namespace {

// From this distance on, a word of the bitmap lies wholly after the bits that it is compared with.
constexpr size_t shortestDistance = 64;

void findChanges(const uint8_t* bitmap, size_t size, size_t distance, bool byEdges, uint8_t* changes) {
  for (uint64_t i = 0, before = 0; i < size; i += 8) {
    const uint64_t word = load<uint64_t>(bitmap + i) ^ wordBefore(bitmap, i, distance);
    put(changes + i, byEdges ? word ^ (word << 1 | before >> 63) : word);
    before = word;
  }
}

}  // namespace

void Mask::reserve(size_t count, size_t width) {
  count_ = count;
  width_ = width;
  put<uint64_t>(bitmap_.reserve(bitmapBytes(count)) + count / 64 * 8, 0);
  kept_.reserve(count * width);
}

Elements Mask::takeOut(uint64_t filler, Elements all) {
  filler_ = filler;
  reserve(all.count, all.type.width);
  return {kept_.data(), squeeze(width_, filler, all.bytes, count_, bitmap_.data(), kept_.data()), all.type};
}

uint8_t* Mask::write(PlaneCoder& planes, std::span<const size_t> strides, uint8_t* output) {
  const size_t size = bitmapBytes(count_), kept = countKept(bitmap_.data(), count_);
  uint8_t* const changes = changes_.reserve(size);
  size_t fewest = std::min(kept, count_ - kept) / 4 * 3, form = 0;
  for (const size_t stride : strides) {
    if (stride > 1 && stride < shortestDistance) continue;
    const size_t distance = stride > 1 ? stride : 0;
    for (const bool byEdges : {true, false}) {
      findChanges(bitmap_.data(), size, distance, byEdges, changes);
      const size_t ones = countKept(changes, count_);
      if (ones < fewest) form = distance << 1 | byEdges;
      fewest = std::min(fewest, ones);
    }
  }
  findChanges(bitmap_.data(), size, form >> 1, form & 1, changes);
  output = putVarint(putBytes(output, reinterpret_cast<const uint8_t*>(&filler_), width_), form);
  for (size_t i = 0; i < size; i += blockBytes)
    output = planes.encodeTokens(changes + i, std::min(blockBytes, size - i), output);
  return output;
}

size_t Mask::read(PlaneCoder& planes, Reader& reader, size_t count, size_t width) {
  reserve(count, width);
  std::memcpy(&filler_, reader.take(width), width);
  const size_t form = reader.varint(2 * count), distance = form >> 1, size = bitmapBytes(count);
  check(!distance || distance >= shortestDistance);
  uint8_t* const bitmap = bitmap_.data();
  for (size_t i = 0; i < size; i += blockBytes)
    planes.decode(1, reader, std::min(blockBytes, size - i), bitmap + i);
  for (uint64_t i = 0, before = 0; form && i < size; i += 8) {
    auto word = load<uint64_t>(bitmap + i);
    if (form & 1) {
      for (int shift = 1; shift < 64; shift *= 2) word ^= word << shift;
      before = word ^= -(before >> 63);
    }
    put(bitmap + i, word ^ wordBefore(bitmap, i, distance));
  }
  return countKept(bitmap, count);
}

void Mask::putBack(uint8_t* elements) const {
  spread(width_, filler_, bitmap_.data(), kept_.data(), count_, elements);
}

Integers Mask::spreadOut(Integers kept, uint64_t between) {
  const Integers all = Integers::in(spread_, count_, kept.width);
  spread(kept.width, between, bitmap_.data(), kept.bytes, count_, all.bytes);
  return all;
}

const uint8_t* Mask::keepFor(size_t width) {
  widenBitmap(width, bitmap_.data(), count_, keep_.reserve(count_ * width));
  return keep_.data();
}

void Mask::gatherUp(Integers all, Integers kept) const {
  pick(all.width, bitmap_.data(), all.bytes, count_, kept.bytes);
}

std::optional<uint64_t> Mask::predictInPlace(Integers kept, std::span<const size_t> strides,
                                             std::vector<Stage>& stages) {
  const Integers all = spreadOut(kept, 0);
  const size_t before = stages.size();
  const uint64_t bits = predict(all, strides, keepFor(kept.width), stages);
  if (stages.size() == before) return {};
  gatherUp(all, kept);
  return bits;
}

void Mask::undoInPlace(Integers kept, std::span<const Stage> stages) {
  const Integers all = spreadOut(kept, 0);
  const uint8_t* const keep = keepFor(kept.width);
  for (size_t i = stages.size(); i-- > 0;) undoStage(stages[i], all, keep);
  gatherUp(all, kept);
}

}  // namespace packscope::tensor
