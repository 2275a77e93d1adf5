#include "core/explain/value_tally.h"

#include <fmt/format.h>

#include <array>

#include "codecs/filters/floats.h"
#include "core/base/hash.h"

namespace packscope {
namespace {

uint64_t wordOf(const void* element, size_t width) {
  uint64_t word = 0;
  std::memcpy(&word, element, width);
  return word;
}

// Boyer and Moore's vote, among a few of them. It is any element if none is most.
const uint8_t* commonestOf(std::span<const uint8_t> elements, size_t width) {
  const uint8_t* leader = elements.data();
  const size_t step = (elements.size() / width / 1024 | 1) * width;
  for (size_t at = 0, lead = 0; at + width <= elements.size(); at += step) {
    if (lead == 0) leader = &elements[at];
    lead = std::memcmp(leader, &elements[at], width) == 0 ? lead + 1 : lead - 1;
  }
  return leader;
}

bool isCustomaryMarker(double value) {
  return (std::isfinite(value) && std::abs(value) > 9.99e19) || value == -999 || value == -9999 ||
         value == -99999;
}

template <class Word>
uint64_t countMissing(std::span<const uint8_t> elements, Word infinity, std::span<const uint64_t> markers) {
  const auto countIf = [&](auto holds) {
    uint64_t count = 0;
    for (size_t i = 0; i < elements.size() / sizeof(Word); ++i) {
      Word word;
      std::memcpy(&word, &elements[i * sizeof word], sizeof word);
      count += holds(word);
    }
    return count;
  };
  constexpr Word magnitude = std::numeric_limits<Word>::max() >> 1;
  uint64_t count = infinity ? countIf([=](Word word) { return Word(word & magnitude) > infinity; }) : 0;
  for (const uint64_t marker : markers) count += countIf([=](Word word) { return word == Word(marker); });
  return count;
}

}  // namespace

filters::NumberType numberTypeOf(const Item& item) {
  if (item.type.starts_with("datetime") || item.type.starts_with("timedelta")) return {};
  return {elementOfType(item.type), signOfType(item.type) == PACKSCOPE_UNSIGNED};
}

MissingValues::MissingValues(const Item& item, std::span<const uint8_t> sample)
    : width_(numberTypeOf(item).bytes()) {
  const uint32_t element = numberTypeOf(item).element;
  if (element == PACKSCOPE_UNTYPED) return;
  if (isFloat(element))
    infinity_ =
        filters::withFormatOf(element, []<class Format>(Format) -> uint64_t { return Format::infinity; });
  const auto add = [&](const void* marker) {
    const uint64_t word = wordOf(marker, width_);
    // Zarr has a fill value for every array, and 0 is then mostly data.
    if (word && countIn({static_cast<const uint8_t*>(marker), width_}) == 0) markers_.push_back(word);
  };
  if (sample.size() >= width_) {
    const uint8_t* const commonest = commonestOf(sample, width_);
    if (isCustomaryMarker(valueOfElement(item.type, commonest))) add(commonest);
    if (2 * countIn(sample) < sample.size() / width_) markers_.clear();
  }
  if (item.fill.size() == width_) add(item.fill.data());
  for (const double value : item.meaning.missing) {
    if (const std::string marker = elementFromText(item.type, fmt::format("{}", value));
        marker.size() == width_)
      add(marker.data());
  }
}

uint64_t MissingValues::countIn(std::span<const uint8_t> elements) const {
  switch (width_) {
    case 1: return countMissing<uint8_t>(elements, 0, markers_);
    case 2: return countMissing<uint16_t>(elements, infinity_, markers_);
    case 4: return countMissing<uint32_t>(elements, infinity_, markers_);
    default: return countMissing<uint64_t>(elements, infinity_, markers_);
  }
}

MissingValues::Split MissingValues::split(std::span<const uint8_t> elements) const {
  const size_t count = elements.size() / width_;
  Split parts{{}, std::vector<uint8_t>((count + 7) / 8)};
  for (size_t i = 0; i < count; ++i) {
    const std::span element = elements.subspan(i * width_, width_);
    if (countIn(element) > 0) continue;
    parts.present.insert(parts.present.end(), element.begin(), element.end());
    parts.mask[i / 8] |= 1U << i % 8;
  }
  return parts;
}

ValueTally::ValueTally(const Item& item, std::span<const uint8_t> sample)
    : unit_(std::max<uint64_t>(item.gridUnitBytes(), bytesOfType(item.type))),
      missingValues_(item, sample),
      missingShare_{numberTypeOf(item).element != PACKSCOPE_UNTYPED} {
  if (missingShare_.isCounted) finder_.emplace(numberTypeOf(item), missingValues_.marker());
}

void ValueTally::take(std::span<const uint8_t> piece, uint64_t place) {
  bytes_ += piece.size();
  if (hash_) {
    const std::array placed{xxh3(piece), place};
    *hash_ += xxh3({reinterpret_cast<const uint8_t*>(placed.data()), sizeof placed});
  }
  if (!varies_ && piece.size() >= unit_) {
    if (first_.empty()) first_.assign(piece.begin(), piece.begin() + static_cast<ptrdiff_t>(unit_));
    varies_ = std::memcmp(piece.data(), first_.data(), unit_) != 0 ||
              std::memcmp(piece.data(), piece.data() + unit_, piece.size() - unit_) != 0;
  }
  if (finder_) finder_->take(piece);
  if (missingShare_.isCounted) missingShare_.count += missingValues_.countIn(piece);
}

void ValueTally::add(const ValueTally& other) {
  bytes_ += other.bytes_;
  if (hash_) *hash_ += other.hash_.value_or(0);
  if (first_.empty()) first_ = other.first_;
  varies_ |= other.varies_ || (!other.first_.empty() && other.first_ != first_);
  if (finder_ && other.finder_) finder_->add(*other.finder_);
  missingShare_.count += other.missingShare_.count;
}

ValueTally ValueTally::forTheWhole(bool mayBeCopy) const {
  constexpr double mayBeMost = 0.1;  // Missing values come in patches, so a sample can be far off.
  ValueTally whole = *this;
  whole.bytes_ = 0;
  whole.hash_ = mayBeCopy ? std::optional<uint64_t>(0) : std::nullopt;
  whole.missingShare_ = {missingShare() >= mayBeMost, 0, missingShare()};
  return whole;
}

void ValueTally::dropClaimsRefutedBy(const ValueTally& unfinished) {
  finder_ = unfinished.finder_;
  varies_ = unfinished.varies_;
}

bool ValueTally::isOpen() const { return hash_ || !varies_ || missingShare_.isCounted || narrowing(); }

}  // namespace packscope
