// Fits the classes of a block, and codes their planes. SPDX-License-Identifier: MIT
#include "codecs/tensor/changes/changes.h"

#include <algorithm>

#include "codecs/filters/filters.h"

namespace packscope::tensor {
namespace {

constexpr size_t exponents = 2048;
constexpr size_t fewestInClass = 400;  // For fewer, codes of their own cost more than they save.

unsigned unchangedLowBits(const uint8_t* input, const uint8_t* base, size_t size, size_t width) {
  // The lowest bit nearly always changes somewhere near the start.
  if (changedBits(input, base, std::min<size_t>(size, 2048)) & 1) return 0;
  uint64_t bits = changedBits(input, base, size);
  for (size_t half = 32; half >= 8 * width; half /= 2) bits |= bits >> half;
  return std::min<unsigned>(std::countr_zero(bits), 8 * width - 1);
}

void fitClasses(ChangeModel& model, const uint8_t* base, size_t count) {
  if (!mantissaBitsOf(model.kind) || count < 2 * fewestInClass) return;
  const size_t samples = std::min<size_t>(count / 4, 1024), step = count / samples;
  uint16_t counts[exponents] = {};
  size_t top = 0, bottom = exponents - 1, zeros = 0;
  withElement(widthOf(model.kind), [&]<class Bits>(Bits) {
    for (size_t i = 0; i < samples; ++i) {
      const Bits magnitude =
          load<Bits>(base + (i * step + scatter(i, step - 1)) * sizeof(Bits)) & Bits(-1) >> 1;
      const size_t exponent = magnitude >> mantissaBitsOf(model.kind);
      ++counts[exponent];
      zeros += exponent == 0;
      top = std::max(top, exponent);
      bottom = std::min(bottom, exponent ? exponent : bottom);
    }
  });
  // The ends are joined until they are worth a class. The first classes are the quickest to sort.
  bottom = std::min(bottom, top);
  const size_t fewest = fewestInClass / step;
  for (size_t above = counts[top]; top > bottom && above <= std::max(fewest, samples / 128);)
    above += counts[--top];
  for (size_t below = counts[bottom]; bottom < top && below <= fewest;) below += counts[++bottom];
  // What the sample is too small to show: the tail halves with each exponent. Zeros go below it.
  const size_t unseen = std::bit_width(step / fewestInClass) + (zeros > fewest);
  model.topExponent = top;
  model.classes = std::min(top - bottom + 1 + unseen, mostClasses);
}

}  // namespace

std::span<const uint8_t> ChangeCoder::encode(PlaneCoder& planes, ChangeOf kind, const uint8_t* input,
                                             const uint8_t* base, size_t size) {
  const size_t width = widthOf(kind);
  ChangeModel model{kind, unchangedLowBits(input, base, size, width)};
  fitClasses(model, base, size / width);

  // Any class may get all elements, but only the pages that are used cost memory.
  constexpr size_t stagger = 5 * 64;  // Keeps the cursors in different sets of the cache.
  const size_t room = (size + 4095) / 4096 * 4096 + stagger;
  uint8_t* const sorted = sorted_.reserve(mostClasses * (changesBlockBytes + stagger));
  ClassCursors cursors;
  for (size_t c = 0; c < mostClasses; ++c) cursors[c] = sorted + c * room;
  sortChanges(model, input, base, size / width, cursors);

  uint8_t* const shuffled = shuffled_.reserve(blockBytes);
  uint8_t* const body = body_.reserve(changesBlockBytes + 2 * blockBytes);
  uint8_t* end = put<uint8_t>(put(body, kind), model.shift);
  if (mantissaBitsOf(kind)) end = put<uint8_t>(putVarint(end, model.topExponent), model.classes);
  for (size_t c = 0; c < model.classes; ++c) {
    const uint8_t* run = sorted + c * room;
    end = putVarint(end, (cursors[c] - run) / width);
    for (; run < cursors[c]; run += blockBytes) {
      const size_t count = std::min<size_t>(cursors[c] - run, blockBytes) / width;
      filters::shuffle(width, run, count * width, shuffled);
      for (size_t i = 0; i < width; ++i) end = planes.encodeTokens(shuffled + i * count, count, end);
    }
  }
  return {body, end};
}

void ChangeCoder::decode(PlaneCoder& planes, Reader& reader, const uint8_t* base, size_t size,
                         uint8_t* output) {
  ChangeModel model{ChangeOf(reader.varint(static_cast<size_t>(ChangeOf::Float64)))};
  if (model.kind == ChangeOf::Nothing) return void(putBytes(output, base, size));
  const size_t width = widthOf(model.kind);
  check(size <= changesBlockBytes && size % width == 0);
  model.shift = reader.varint(8 * width - 1);
  if (mantissaBitsOf(model.kind)) {
    model.topExponent = reader.varint(exponents - 1);
    model.classes = reader.varint(mostClasses);
  }
  // With wrong counts, the last class could be asked for all elements.
  uint8_t* const sorted = sorted_.reserve(2 * changesBlockBytes);
  ClassCursors cursors, ends;
  uint8_t* next = sorted;
  for (size_t c = 0; c < mostClasses; ++c) {
    cursors[c] = next;
    ends[c] = next + (c < model.classes ? reader.varint((sorted + size - next) / width) * width : 0);
    for (size_t bytes = 0; next < ends[c]; next += bytes) {
      bytes = std::min<size_t>(ends[c] - next, blockBytes);
      planes.decode(width, reader, bytes / width, next);
    }
  }
  check(next == sorted + size);
  applyChanges(model, cursors, base, size / width, output);
  check(cursors == ends);
}

}  // namespace packscope::tensor
