#include "ui/views/evidence_study.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/runs/repetition.h"
#include "core/words/evidence_words.h"
#include "core/worker/installed_codecs.h"
#include "ui/support/text.h"

namespace packscope {

EvidenceStudy::EvidenceStudy(const RowKey& asked, std::vector<Spec> specs, const ViewInput& input)
    : row(asked), codecs(std::move(specs)), askedFor_(asked.dataset) {
  const auto before = studyIn<EvidenceStudy>(input.earlier);
  const EvidenceStudy* earlier = before && before->askedFor_ == askedFor_ ? before.get() : nullptr;
  row.dataset = earlier ? earlier->row.dataset : withBytesAgain(askedFor_, input.stop);
  places = earlier ? earlier->places : largestArraysOf(*row.dataset);
  if (places.empty()) {
    problem = qt(whyNoArrays(*row.dataset));
    return;
  }
  try {
    findArray(input.options.focus.item, earlier);
    const bool isSameSpec = earlier && earlier->restored && earlier->row.spec.text == row.spec.text;
    row.spec = isSameSpec ? earlier->row.spec : asInstalled(row.spec);
    const bool isSameRow = earlier && earlier->row == row;
    if (isSameRow && earlier->array == array && earlier->evidence) {
      restored = earlier->restored;
      evidence = earlier->evidence;
    } else {
      restored = std::make_shared<const RestoredArray>(restoreArray(row, array, input.stop));
      evidence = std::make_shared<const ArrayEvidence>(*restored, input.stop);
    }
    drawSlice(input.options.focus.slice, earlier);
    if (isSameRow) listed = earlier->listed;
    const size_t count = std::min(places.size(), input.listedArrays);
    if (count > 1 && (!listed || listed->size() < count))
      listed = std::make_shared<const std::vector<ArrayEvidence>>(
          evidenceOf(row, std::span(places).first(count), input.stop));
  } catch (const Error& failure) {
    problem = qt(row.spec.label() + " has nothing to show: " + failure.what() + '.');
  }
}

std::vector<ArrayEvidence> EvidenceStudy::ofEveryArray() const {
  return listed && listed->size() == places.size() ? *listed : evidenceOf(row, places, {});
}

// By default, the largest that may move.
void EvidenceStudy::findArray(const std::string& name, const EvidenceStudy* earlier) {
  const auto itemAt = [this](const ArrayPlace& place) -> const DatasetItem& {
    return row.dataset->items[place.item];
  };
  auto found = std::ranges::find_if(places, [&](const ArrayPlace& place) {
    return name.empty() ? row.bound.forItem(itemAt(place)) > 0 : itemAt(place).name == name;
  });
  if (found == places.end() && !name.empty()) {
    std::vector<std::string> names;
    for (const ArrayPlace& place : places) names.push_back(itemAt(place).name);
    throw Error("there is no array of floats called '{}', but {}", name, firstFew(names, ", "));
  }
  if (found == places.end()) found = places.begin();
  array = earlier && earlier->array && earlier->array->place.item == found->item
              ? earlier->array
              : std::make_shared<const MeasuredArray>(row.dataset, *found);
}

void EvidenceStudy::drawSlice(std::optional<uint64_t> number, const EvidenceStudy* earlier) {
  if (number == DataFocus::worstSlice)
    number = evidence->worst ? std::optional(evidence->worst->number) : std::nullopt;
  if (number >= array->slices())
    throw Error("the slices of {} are numbered from 0 to {}", array->item.name, array->slices() - 1);
  const uint64_t chosen = number.value_or(array->usualSlice());
  const SliceFigure* last = earlier && earlier->array == array ? earlier->pictures.get() : nullptr;
  const bool isSameSlice = last && last->change().before->slice.number == chosen;
  if (isSameSlice && earlier->restored == restored) {
    pictures = earlier->pictures;
    return;
  }
  const SlicePtr slice =
      isSameSlice ? last->change().before : std::make_shared<const MeasuredSlice>(array, chosen);
  pictures = std::make_shared<const SliceFigure>(SliceChange(slice, *restored), last);
}

}  // namespace packscope
