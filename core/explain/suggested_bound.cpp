#include "core/explain/suggested_bound.h"

#include <cmath>

#include "core/base/error.h"
#include "core/explain/bit_information.h"
#include "core/explain/bound_steps.h"
#include "core/os/parallel.h"

namespace packscope {
namespace {

// Visits bands of rows from all over the array, with about half a million values in all.
void forSomeBands(const MeasuredArray& array, auto visit) {
  constexpr uint64_t enoughValues = 1 << 19;
  constexpr uint64_t enoughSlices = 16;
  constexpr uint64_t rowsInABand = 16;
  const uint64_t step = std::max<uint64_t>(array.elements() / enoughValues, 1);
  const uint64_t sliceStep = std::clamp<uint64_t>(array.slices() / enoughSlices, 1, step);
  for (uint64_t first = 0; first < array.slices(); first += sliceStep) {
    // Uneven steps meet every level of every time.
    const uint64_t slice = first + first / sliceStep * 7 % std::min(sliceStep, array.slices() - first);
    MeasuredArray::Rows rows = array.read(slice);
    const uint64_t bandBytes = rowsInABand * rows.width * array.item.elementBytes;
    const uint64_t stride = step / sliceStep * bandBytes;
    for (uint64_t start = first * bandBytes % std::min(stride, rows.bytes.size()) / bandBytes * bandBytes;
         start < rows.bytes.size(); start += stride)
      visit(std::span(rows.bytes).subspan(start, std::min(bandBytes, rows.bytes.size() - start)), rows.width);
  }
}

}  // namespace

SuggestedBound::SuggestedBound(const MeasuredArray& array) {
  const DatasetItem& item = array.item;
  BitInformation information(item);
  std::vector<int> exponents;
  uint64_t seen = 0;
  forSomeBands(array, [&](std::span<uint8_t> band, uint64_t width) {
    const std::vector<double> values = array.valuesOf(band);
    for (size_t i = 0; i < values.size(); ++i) {
      // Zeros stay out too: where they lie side by side, as in rain, each of their bits would seem to tell.
      if (std::isnan(values[i]) || values[i] == 0) {
        std::ranges::fill(band.subspan(i * item.elementBytes, item.elementBytes), 0xFF);
      } else {
        exponents.push_back(std::ilogb(values[i]));
      }
    }
    information.take(band, width);
    seen += values.size();
  });
  isFromSample = array.isSample() || seen < array.elements();

  // With fewer, chance hides the last bits that tell.
  constexpr uint64_t enoughPairs = 1000;
  if (information.pairs() < enoughPairs) return;
  double told = 0;
  for (const BitInformation::Bit& bit : information.bits()) told += bit.information;
  keptBits = information.keptMantissaBits();
  doubt = told < 1                                 ? Doubt::NoStructure
          : keptBits == information.mantissaBits() ? Doubt::NoNoise
                                                   : Doubt::None;
  if (doubt != Doubt::None) return;

  const auto lowTenth = exponents.begin() + std::ssize(exponents) / 10;
  std::ranges::nth_element(exponents, lowTenth);
  // Rounded up, since round+ would lose a whole bit to anything less than the power of two.
  bound = roundedUp(
      std::ldexp(1.0, std::min(*lowTenth - keptBits - 1, std::ilogb(item.spread.range() / 100))), 3);
}

SuggestedBounds::SuggestedBounds(const DatasetPtr& dataset, const std::stop_token& stop) {
  const std::vector<ArrayPlace> places = largestArraysOf(*dataset, mostArrays);
  for (const ArrayPlace& place : places) ofItem[place.item];
  inParallel(places.size(), [&](size_t i) {
    if (stop.stop_requested()) throw Error("looking at the bits was stopped");
    ofItem.at(places[i].item) = SuggestedBound(MeasuredArray(dataset, places[i]));
  });

  const auto amountFor = [&](size_t item) {
    const auto found = ofItem.find(item);
    return found == ofItem.end() ? 0 : rounded(found->second.bound * dataset->items[item].meaning.scale, 6);
  };
  if (dataset->items.size() == 1) {
    all.amount = amountFor(0);
    return;
  }
  for (const ArrayPlace& place : places) {
    if (const double amount = amountFor(place.item); amount > 0)
      all.rules.push_back(ruleFor(dataset->items[place.item], amount));
  }
  // A name also matches the last parts of longer ones, whose own rules have to come later.
  std::ranges::stable_sort(
      all.rules, {}, [](const ErrorBound::Rule& rule) { return std::ranges::count(rule.pattern, '/'); });
  for (size_t i = 0; i < dataset->items.size(); ++i) {
    const DatasetItem& item = dataset->items[i];
    if (all.askedOf(item).amount > amountFor(i) / item.meaning.scale)
      all.rules.push_back(ruleFor(item, amountFor(i)));
  }
}

}  // namespace packscope
