// A mask is a bitmap, stored as it is or as its edges. SPDX-License-Identifier: MIT
#include "codecs/tensor/numbers/mask.h"

#include "codecs/tensor/sparse.h"

namespace packscope::tensor {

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

uint8_t* Mask::write(PlaneCoder& planes, uint8_t* output) {
  const size_t size = bitmapBytes(count_);
  uint8_t* const edges = edges_.reserve(size);
  for (uint64_t i = 0, before = 0; i < size; i += 8) {
    const auto word = load<uint64_t>(bitmap_.data() + i);
    put(edges + i, word ^ (word << 1 | before >> 63));
    before = word;
  }
  const size_t kept = countKept(bitmap_.data(), count_);
  const bool byEdges = countKept(edges, count_) < std::min(kept, count_ - kept) / 4 * 3;
  output = put<uint8_t>(putBytes(output, reinterpret_cast<const uint8_t*>(&filler_), width_), byEdges);
  for (size_t i = 0; i < size; i += blockBytes)
    output =
        planes.encodeTokens((byEdges ? edges : bitmap_.data()) + i, std::min(blockBytes, size - i), output);
  return output;
}

size_t Mask::read(PlaneCoder& planes, Reader& reader, size_t count, size_t width) {
  reserve(count, width);
  std::memcpy(&filler_, reader.take(width), width);
  const bool byEdges = reader.varint(1);
  const size_t size = bitmapBytes(count);
  uint8_t* const bitmap = bitmap_.data();
  for (size_t i = 0; i < size; i += blockBytes)
    planes.decode(1, reader, std::min(blockBytes, size - i), bitmap + i);
  for (uint64_t i = 0, before = 0; byEdges && i < size; i += 8) {
    auto word = load<uint64_t>(bitmap + i);
    for (int shift = 1; shift < 64; shift *= 2) word ^= word << shift;
    put(bitmap + i, before = word ^ -(before >> 63));
  }
  return countKept(bitmap, count);
}

void Mask::putBack(uint8_t* elements) const {
  spread(width_, filler_, bitmap_.data(), kept_.data(), count_, elements);
}

Integers Mask::spreadOut(Integers kept) {
  const Integers all = Integers::in(spread_, count_, kept.width);
  spread(kept.width, 0, bitmap_.data(), kept.bytes, count_, all.bytes);
  widenBitmap(kept.width, bitmap_.data(), count_, keep_.reserve(count_ * kept.width));
  return all;
}

void Mask::gatherUp(Integers all, Integers kept) const {
  pick(all.width, bitmap_.data(), all.bytes, count_, kept.bytes);
}

std::optional<uint64_t> Mask::predictInPlace(Integers kept, std::span<const size_t> strides,
                                             std::vector<Stage>& stages) {
  const Integers all = spreadOut(kept);
  const size_t before = stages.size();
  const uint64_t bits = predict(all, strides, keep_.data(), stages);
  if (stages.size() == before) return {};
  gatherUp(all, kept);
  return bits;
}

void Mask::undoInPlace(Integers kept, std::span<const Stage> stages) {
  const Integers all = spreadOut(kept);
  for (size_t i = stages.size(); i-- > 0;) undoStage(stages[i], all, keep_.data());
  gatherUp(all, kept);
}

}  // namespace packscope::tensor
