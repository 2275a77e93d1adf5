#include "core/measuring/first_pass.h"

#include <algorithm>

#include "core/datasets/excerpt.h"
#include "core/measuring/schedule.h"

namespace packscope {
namespace {

using Estimates = EngineSettings::Estimates;

bool lacksExactSize(const Row& row) {
  if (row.dataset->isPreview() && row.excerptBytes == row.dataset->measuredBytes)
    return false;  // It never gets one.
  return row.status == Status::Pending || row.status == Status::Estimated;
}

// There are few sizes, so that rows share their excerpts. One of over a third would save too little.
uint64_t excerptUpTo(double bytes, const Dataset& dataset) {
  const double most = std::min(bytes, static_cast<double>(dataset.measuredBytes) / 3);
  uint64_t size = smallestExcerptBytes;
  while (static_cast<double>(4 * size) <= most) size *= 4;
  return size;
}

}  // namespace

FirstPass::FirstPass(const std::vector<RowPtr>& rows, std::vector<size_t> indices,
                     const EngineSettings& settings, size_t workers)
    : rows_(rows), indices_(std::move(indices)), settings_(settings), states_(rows.size()) {
  const bool looksOnce = settings.estimates == Estimates::Once;
  const auto looking = std::ranges::count_if(indices_, [&](size_t i) {
    return looksOnce ? lacksExactSize(*rows[i]) : rows[i]->status == Status::Pending;
  });
  const Seconds forAll = settings.within ? *settings.within * 0.7 : Seconds(1.2);
  firstLook_ = std::clamp(forAll * workers / std::max<ptrdiff_t>(looking, 1), Seconds(0.002),
                          looksOnce ? std::max(forAll, Seconds(0.002)) : Seconds(0.06));
}

Seconds FirstPass::costOf(const Step& step) const {
  const Row& row = *rows_[step.row];
  const auto all = static_cast<double>(row.dataset->measuredBytes);
  // Starting on a chunk takes a codec about as long as a KiB does.
  const auto calls = static_cast<double>(std::max<uint64_t>(
      row.dataset->messages.size(), row.chunkBytes ? row.dataset->measuredBytes / row.chunkBytes : 0));
  constexpr double checkingBytesPerSecond = 1e9;
  const Seconds whole = (isMeasured(row.status) ? Seconds(row.survey.compress + row.survey.decompress)
                                                : roughPass(row) * (1 + calls * KiB / all)) +
                        Seconds(all / checkingBytesPerSecond);
  return step.excerptBytes ? whole * (static_cast<double>(step.excerptBytes) / all) : whole;
}

bool FirstPass::isTooSlow(size_t row) const {
  return states_[row].hasTimedOut || (isMeasured(rows_[row]->status) && costOf({row, 0}) > settings_.timeout);
}

std::optional<FirstPass::Step> FirstPass::stepOf(size_t index, Seconds most) const {
  const Row& row = *rows_[index];
  const State& state = states_[index];
  const Dataset& dataset = *row.dataset;
  if (state.isBusy || state.triedBytes >= dataset.measuredBytes || !lacksExactSize(row)) return std::nullopt;
  const Step whole{index, 0};
  const Seconds wholeCost = costOf(whole);
  const auto bytesIn = [&](Seconds time) {
    return static_cast<double>(dataset.measuredBytes) * (time / wholeCost);
  };
  const bool looksOnce = settings_.estimates == Estimates::Once;
  const bool looksFirst = looksOnce || settings_.estimates == Estimates::First;
  const bool takesExcerpt = settings_.estimates != Estimates::Never && !state.takesNoExcerpt &&
                            dataset.measuredBytes >= 3 * smallestExcerptBytes;
  if (row.status == Status::Pending) {
    const bool isQuick = !state.hasTimedOut && wholeCost < (looksFirst ? firstLook_ : settings_.timeout / 30);
    if (isQuick || !takesExcerpt) return whole;
    constexpr double largestFirst = 2 * MiB;
    return Step{index, excerptUpTo(std::min(bytesIn(firstLook_), largestFirst), dataset)};
  }
  if (looksOnce && state.triedBytes) return std::nullopt;
  if (looksOnce) most = std::min(most, firstLook_ / 0.7);
  const uint64_t doneBytes = std::max(row.excerptBytes, state.triedBytes);
  const double nextBytes = looksFirst && !looksOnce ? 24 * static_cast<double>(doneBytes) : HUGE_VAL;
  const uint64_t bytes =
      excerptUpTo(std::min(nextBytes, bytesIn(std::min(most * 0.7, settings_.timeout / 6))), dataset);
  const bool grows = takesExcerpt && bytes > 2 * doneBytes;
  const bool isWorthAnotherLook =
      grows && 3 * nextBytes < static_cast<double>(dataset.measuredBytes) && wholeCost > Seconds(0.5);
  const bool mayTry = settings_.estimates == Estimates::Never || !isTooSlow(index);
  if (mayTry && wholeCost < most * 0.85 && !isWorthAnotherLook) return whole;
  return grows ? std::optional(Step{index, bytes}) : std::nullopt;
}

void FirstPass::planWave(Seconds most) {
  const std::vector<double> distances = distancesToFrontier(rows_);
  std::vector<std::tuple<bool, double, size_t>> claims;
  for (const size_t i : indices_) {
    const bool hasPoint = rows_[i]->status != Status::Pending;
    // The first points come in the order of the codecs' speeds, whatever their excerpts.
    if (const auto step = stepOf(i, most))
      claims.emplace_back(hasPoint, hasPoint ? costOf(*step).count() * distances[i] : costOf({i, 0}).count(),
                          i);
  }
  std::ranges::sort(claims);
  for (const auto& [hasPoint, weight, index] : claims) {
    // Those that are far behind wait, since the next steps of the others may come before them.
    if (hasPoint && (!std::get<0>(claims[0]) || weight > 3 * std::get<1>(claims[0]))) break;
    wave_.push_back(index);
  }
}

std::optional<FirstPass::Step> FirstPass::next(Seconds most) {
  while (true) {
    if (wave_.empty()) planWave(most);
    if (wave_.empty()) return std::nullopt;
    const std::optional<Step> step = stepOf(wave_.front(), most);
    wave_.pop_front();
    if (!step) continue;
    states_[step->row].isBusy = true;
    return step;
  }
}

bool FirstPass::end(const Step& step, Status status) {
  State& state = states_[step.row];
  const Row& row = *rows_[step.row];
  state.isBusy = false;
  if (status == Status::Timeout && !step.excerptBytes && settings_.estimates != Estimates::Never &&
      !state.takesNoExcerpt && !state.hasTimedOut && row.dataset->measuredBytes >= 3 * smallestExcerptBytes) {
    state.hasTimedOut = true;
    return false;
  }
  // A codec may refuse or fail on an excerpt that it would never meet in the whole.
  if (step.excerptBytes && (status == Status::Unsupported || status == Status::Failed) &&
      !state.hasTimedOut) {
    state.takesNoExcerpt = true;
    return false;
  }
  state.triedBytes =
      step.excerptBytes && status == Status::Ok ? step.excerptBytes : row.dataset->measuredBytes;
  return true;
}

bool FirstPass::hasWorkLeft() const {
  return std::ranges::any_of(indices_, [this](size_t i) { return stepOf(i, Seconds(HUGE_VAL)).has_value(); });
}

Seconds FirstPass::timeWanted() const {
  Seconds wanted{0};
  for (const size_t i : indices_) {
    if (lacksExactSize(*rows_[i]) && !isTooSlow(i)) wanted += costOf({i, 0});
  }
  return wanted;
}

}  // namespace packscope
