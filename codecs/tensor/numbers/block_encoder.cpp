// Drafts a block in each way that its sample speaks for, and finishes the best. SPDX-License-Identifier: MIT
#include "codecs/tensor/numbers/block.h"

namespace packscope::tensor {
namespace {

constexpr int32_t wholeBit = bit;

uint8_t* putOrdering(uint8_t* output, const Ordering& ordering) {
  output = put<uint8_t>(output, ordering.shift);
  for (const uint64_t part : {ordering.low, foldSign(ordering.centre), ordering.factor / 2})
    output = putVarint(output, part);
  return output;
}

uint8_t* putStages(uint8_t* output, const std::vector<Stage>& stages) {
  output = put<uint8_t>(output, stages.size());
  for (const Stage& stage : stages)
    output = putVarint(output, stage.stride << 2 | stage.halves << 1 | stage.blends);
  return output;
}

// An element saves the gap between two entries, and an entry costs that gap and about two bits.
int32_t gainOfTable(const Survey& survey, size_t distinct, unsigned shift) {
  const int64_t gap = survey.gapCost() -
                      roughLog2(static_cast<double>(distinct) / static_cast<double>(survey.distinct)) -
                      static_cast<int32_t>(shift * bit);
  return gap -
         (gap + 2 * wholeBit) * static_cast<int64_t>(distinct) / static_cast<int64_t>(survey.elements.count);
}

}  // namespace

size_t NumbersEncoder::plan(Elements elements, std::span<const size_t> strides) {
  count_ = elements.count;
  strides_ = strides;
  best_ = {};
  const Survey survey(elements);
  const auto filler = survey.findFiller(tolerance_.fill);
  if (!filler || !filler->isNoValue) tryMappings(survey, false);
  if (filler) {
    const Elements kept = memory_.mask.takeOut(filler->bits, elements);
    tryMappings(kept.count ? Survey(kept) : survey, kept.count);
  }
  return best_.bits / 8;
}

void NumbersEncoder::tryMappings(const Survey& survey, bool isMasked) {
  const Elements elements = survey.elements;
  const Ordering ordering = survey.findOrdering();
  const RatedGrid grid = findGrid(survey, tolerance_);
  const bool isLossy = tolerance_.bound > 0 && elements.type.isFloat();
  const int32_t gridGain = grid.gain - static_cast<int32_t>(ordering.shift * bit);
  if (isLossy || gridGain > wholeBit / 2) tryGrid(elements, grid.grid, isMasked);

  // Counting the values is not worth it where even so few as the sample has would save nothing.
  const int32_t wanted = std::max(wholeBit / 2, gridGain - (isLossy ? 0 : wholeBit / 2));
  int32_t tableGain = 0;
  if (elements.count >= 256 && gainOfTable(survey, survey.distinct, ordering.shift) > wanted) {
    const size_t distinct = std::max(estimateDistinct(elements), survey.distinct);
    tableGain = gainOfTable(survey, distinct, ordering.shift);
    if (tableGain > wanted) tryTable(elements, ordering, distinct, isMasked);
  }
  // Neither estimate knows what prediction makes of the values.
  if (gridGain < 2 * wholeBit) tryOrdered(elements, ordering, isMasked);
}

NumbersEncoder::Draft NumbersEncoder::begin(Elements elements, Mapping mapping, bool isMasked) {
  Draft draft{.slot = best_.end ? 1 - best_.slot : 0};
  const size_t width = elements.type.integerWidth();
  draft.residuals =
      Integers::in(memory_.integers[draft.slot], elements.count, mapping == Mapping::Table ? 4 : width);
  uint8_t* const body =
      memory_.bodies[draft.slot].reserve(2 * ResidualCoder::bound({nullptr, count_, width}));
  draft.end = put(body, NumbersHeader{elements.type.kind, mapping, isMasked}.byte());
  if (isMasked) draft.end = memory_.mask.write(planes_, draft.end);
  return draft;
}

void NumbersEncoder::tryOrdered(Elements elements, const Ordering& ordering, bool isMasked) {
  Draft draft = begin(elements, Mapping::Ordered, isMasked);
  order(elements, ordering, draft.residuals);
  draft.end = putOrdering(draft.end, ordering);
  predictAndWeigh(draft, isMasked);
}

void NumbersEncoder::tryTable(Elements elements, const Ordering& ordering, size_t distinct, bool isMasked) {
  Draft draft = begin(elements, Mapping::Table, isMasked);
  const Integers values = Integers::in(memory_.extra, elements.count, elements.type.integerWidth());
  order(elements, ordering, values);
  ValueTable& table = memory_.table;
  if (!table.build(values, std::min(distinct * 3 / 2 + elements.count / 32, elements.count - 1),
                   draft.residuals))
    return;
  draft.end =
      putVarint(putVarint(putOrdering(draft.end, ordering), table.entries().count), table.placeOfZero());
  draft.end = encodeAside(table.entries(), draft.end);
  predictAndWeigh(draft, isMasked);
}

void NumbersEncoder::tryGrid(Elements elements, const Grid& grid, bool isMasked) {
  Draft draft = begin(elements, Mapping::Grid, isMasked);
  draft.end = put(put(draft.end, grid.offset), grid.step);
  draft.end = putVarint(draft.end, foldSign(grid.centre) << 1 | grid.divides);
  const Integers corrections = Integers::in(memory_.extra, elements.count, draft.residuals.width);
  if (snap(elements, grid, tolerance_, draft.residuals, corrections)) {
    put(memory_.bodies[draft.slot].data(),
        NumbersHeader{elements.type.kind, Mapping::CorrectedGrid, isMasked}.byte());
    draft.end = encodeAside(corrections, draft.end);
  }
  predictAndWeigh(draft, isMasked);
}

uint8_t* NumbersEncoder::encodeAside(Integers integers, uint8_t* output) {
  constexpr size_t neighbour[] = {1};
  stages_.clear();
  predict(integers, neighbour, nullptr, stages_);
  return memory_.residuals.encode(planes_, integers, putStages(output, stages_));
}

void NumbersEncoder::predictAndWeigh(Draft draft, bool isMasked) {
  stages_.clear();
  const size_t near =
      isMasked ? std::ranges::lower_bound(strides_, shortestFarStride) - strides_.begin() : strides_.size();
  draft.bits = predict(draft.residuals, strides_.first(near), nullptr, stages_);
  if (near < strides_.size())
    draft.bits =
        memory_.mask.predictInPlace(draft.residuals, strides_.subspan(near), stages_).value_or(draft.bits);
  draft.end = putStages(draft.end, stages_);
  draft.bits += (draft.end - memory_.bodies[draft.slot].data()) * 8;
  if (draft.bits < best_.bits) best_ = draft;
}

std::span<const uint8_t> NumbersEncoder::finish() {
  return {memory_.bodies[best_.slot].data(), memory_.residuals.encode(planes_, best_.residuals, best_.end)};
}

}  // namespace packscope::tensor
