// Drafts a block in each way that its sample speaks for, and finishes the best. SPDX-License-Identifier: MIT
#include <utility>

#include "codecs/tensor/numbers/block.h"
#include "codecs/tensor/sparse.h"

namespace packscope::tensor {
namespace {

constexpr int32_t wholeBit = bit;
constexpr int mostReuses = 7;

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

size_t NumbersEncoder::plan(Elements elements, std::span<const size_t> strides, bool isSmooth) {
  count_ = elements.count;
  strides_ = strides;
  const Survey survey(elements);
  if (isSmooth && isInterpolatedWell(survey)) return best_.bits / 8;
  // What won the last block stands for a few more, while it gives about the same ratio.
  if (reusesLeft_ > 0) {
    --reusesLeft_;
    tryMasks(survey, habit_);
    const uint64_t cost = best_.end ? best_.bits * bit / count_ : 0;
    if (cost > habitCost_ - habitCost_ / 4 && cost < habitCost_ + habitCost_ / 4) return best_.bits / 8;
  }
  tryMasks(survey, {});
  habit_ = best_.header;
  habitCost_ = best_.bits * bit / count_;
  reusesLeft_ = mostReuses;
  return best_.bits / 8;
}

bool NumbersEncoder::isInterpolatedWell(const Survey& survey) {
  best_ = {};
  const auto filler = survey.findFiller(tolerance_);
  const Elements kept = filler && filler->standsApart ? memory_.mask.takeOut(filler->bits, survey.elements)
                                                      : withoutZeros(survey.elements);
  tryMappings(kept.count ? Survey(kept) : survey, kept.count, Mapping::InterpolatedGrid);
  return best_.header.isClustered && best_.bits < count_;
}

// Interpolation misses every zero, and even those too few for the sample cost more to correct than to mask.
// None if there is no zero.
Elements NumbersEncoder::withoutZeros(Elements all) {
  return countZeros(all.type.width, all.bytes, all.count) ? memory_.mask.takeOut(0, all) : all.first(0);
}

void NumbersEncoder::tryMasks(const Survey& survey, std::optional<NumbersHeader> only) {
  best_ = {};
  const auto filler = only && !only->isMasked ? std::nullopt : survey.findFiller(tolerance_);
  const Elements kept = filler ? memory_.mask.takeOut(filler->bits, survey.elements) : Elements();
  const auto mapping = only ? std::optional(only->mapping) : std::nullopt;
  if (kept.count) tryMappings(Survey(kept), true, mapping);
  if (!kept.count || !(only || filler->standsApart)) tryMappings(survey, false, mapping);

  const bool interpolates = only ? only->isMasked && mapping == Mapping::InterpolatedGrid : mayInterpolate();
  if (filler || !interpolates) return;
  if (const Elements others = withoutZeros(survey.elements); others.count)
    tryMappings(Survey(others), true, Mapping::InterpolatedGrid);
}

// Above about three bits a value, differences do as well.
bool NumbersEncoder::mayInterpolate() const {
  return tolerance_.bound > 0 && !tolerance_.isRewritable && best_.bits < count_ * 13 / 4;
}

void NumbersEncoder::tryMappings(const Survey& survey, bool isMasked, std::optional<Mapping> only) {
  const Elements elements = survey.elements;
  const Ordering ordering = survey.findOrdering();
  if (only == Mapping::Ordered) return tryOrdered(elements, ordering, isMasked);
  RatedGrid grid = findGrid(survey, ordering.shift, tolerance_);
  if (tolerance_.bound > 0 && !tolerance_.isRewritable) confine(elements, tolerance_, grid.grid);
  if (only == Mapping::InterpolatedGrid && grid.isAllowed)
    return tryInterpolating(elements, grid.grid, isMasked);

  if (grid.gain) tryGrid(elements, grid.grid, isMasked);
  if (only == Mapping::Grid) return;

  // Counting the values is not worth it where even so few as the sample has would save nothing.
  const int32_t wanted = std::max(wholeBit / 2, grid.gain - (grid.isAllowed ? 0 : wholeBit / 2));
  if (elements.count >= 256 && gainOfTable(survey, survey.leastDistinct(), ordering.shift) > wanted) {
    const size_t distinct = std::max(estimateDistinct(elements), survey.leastDistinct());
    if (gainOfTable(survey, distinct, ordering.shift) > wanted)
      tryTable(elements, ordering, distinct, isMasked);
  }
  if (only == Mapping::Table) return;
  // Neither gain counts what prediction makes of the values.
  if (grid.gain < 2 * wholeBit) tryOrdered(elements, ordering, isMasked);
  if (grid.isAllowed && mayInterpolate()) tryInterpolating(elements, grid.grid, isMasked);
}

NumbersEncoder::Draft NumbersEncoder::begin(NumbersHeader header, size_t count, size_t integerWidth) {
  Draft draft{.header = header, .slot = best_.end ? 1 - best_.slot : 0};
  draft.residuals = Integers::in(memory_.integers[draft.slot], count, integerWidth);
  uint8_t* const body =
      memory_.bodies[draft.slot].reserve(2 * ResidualCoder::bound({nullptr, count_, widestElement}));
  draft.end = put(body, header.byte());
  if (header.isMasked) draft.end = memory_.mask.write(planes_, strides_, draft.end);
  return draft;
}

void NumbersEncoder::tryOrdered(Elements elements, const Ordering& ordering, bool isMasked) {
  Draft draft =
      begin({elements.type.kind, Mapping::Ordered, isMasked}, elements.count, elements.type.integerWidth());
  order(elements, ordering, draft.residuals);
  draft.end = putOrdering(draft.end, ordering);
  predictAndWeigh(draft, isMasked);
}

void NumbersEncoder::tryTable(Elements elements, const Ordering& ordering, size_t distinct, bool isMasked) {
  Draft draft = begin({elements.type.kind, Mapping::Table, isMasked}, elements.count, 4);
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

NumbersEncoder::Draft NumbersEncoder::beginOnGrid(Elements elements, const Grid& grid, Mapping mapping,
                                                  bool isMasked) {
  Draft draft = begin({elements.type.kind, mapping, isMasked, grid.floor || grid.ceiling},
                      mapping == Mapping::Grid ? elements.count : count_, grid.integerWidth());
  if (!draft.header.isConfined) return draft;
  for (const std::optional<int64_t>& rank : {grid.floor, grid.ceiling})
    draft.end = putVarint(draft.end, rank ? foldSign(*rank) + 1 : 0);
  return draft;
}

void NumbersEncoder::tryGrid(Elements elements, const Grid& grid, bool isMasked) {
  Draft draft = beginOnGrid(elements, grid, Mapping::Grid, isMasked);
  snap(elements, grid, tolerance_, draft.residuals);
  draft.end = putGrid(elements, grid, draft.residuals, draft.end);
  predictAndWeigh(draft, isMasked);
}

void NumbersEncoder::tryInterpolating(Elements elements, Grid grid, bool isMasked) {
  // An element moves by half a step to this finer grid, and then by the interpolator's rounding.
  constexpr int32_t finer = (1 << Interpolator::roundingBits) + 1;
  grid = {.offset = grid.offset + grid.centre * grid.step,
          .step = grid.step / finer,
          .floor = grid.floor,
          .ceiling = grid.ceiling};
  // Masked zeros may be holes in the field, or a part of it that the values beside them are best guessed
  // from.
  const double stepsToZero = -grid.offset / grid.step;
  if (isMasked && memory_.mask.filler() == 0 && tolerance_.limits.allows(uint64_t{0}) &&
      std::abs(stepsToZero) < 0x1p30 && count_ - elements.count > count_ / 4096)
    interpolate(elements, grid, isMasked, static_cast<uint32_t>(std::lrint(stepsToZero)));
  interpolate(elements, grid, isMasked, Interpolator::absent);
}

void NumbersEncoder::interpolate(Elements elements, const Grid& grid, bool isMasked, uint32_t pointOfMasked) {
  Draft draft = beginOnGrid(elements, grid, Mapping::InterpolatedGrid, isMasked);
  const Integers points = Integers::in(memory_.points, elements.count, 4);
  snap(elements, grid, tolerance_, points);
  const Integers all = isMasked ? memory_.mask.spreadOut(points, pointOfMasked) : points;
  draft.end = memory_.interpolator.encode(all, strides_, draft.residuals, draft.end);
  if (isMasked) memory_.mask.gatherUp(all, points);
  draft.end = putGrid(elements, grid, points, draft.end);
  // A sample is a poor judge of residuals that are nearly all zero.
  if (uint8_t* const end =
          memory_.clusters.encode(draft.residuals, memory_.interpolator.bands(), draft.end)) {
    uint8_t* const body = memory_.bodies[draft.slot].data();
    draft.header.isClustered = draft.isFinished = true;
    put(body, draft.header.byte());
    draft.bits = ((draft.end = end) - body) * 8;
  } else {
    draft.end = putStages(draft.end, {});
    finish(draft);
  }
  if (best_.end && draft.bits > best_.bits - best_.bits / 4) finish(best_);
  if (draft.bits < best_.bits) best_ = draft;
}

uint8_t* NumbersEncoder::putGrid(Elements elements, const Grid& grid, Integers points, uint8_t* output) {
  const Integers corrections = Integers::in(memory_.extra, elements.count, elements.type.integerWidth());
  const bool isCorrected = findCorrections(elements, grid, tolerance_, points, corrections);
  output = put(put(output, grid.offset), grid.step);
  output = putVarint(output, foldSign(grid.centre) << 3 | isCorrected << 2 | grid.isWide << 1 | grid.divides);
  return isCorrected ? encodeAside(corrections, output) : output;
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

void NumbersEncoder::finish(Draft& draft) {
  if (std::exchange(draft.isFinished, true)) return;
  draft.end = memory_.residuals.encode(planes_, draft.residuals, draft.end);
  draft.bits = (draft.end - memory_.bodies[draft.slot].data()) * 8;
}

std::span<const uint8_t> NumbersEncoder::finish() {
  finish(best_);
  return {memory_.bodies[best_.slot].data(), best_.end};
}

}  // namespace packscope::tensor
