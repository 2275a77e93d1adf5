#include "core/analysis/error_sweep.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "core/analysis/ranking.h"
#include "core/base/text.h"

namespace packscope {

std::vector<ErrorBound> ladderWith(std::vector<ErrorBound> given) {
  ErrorBound middle = given.empty() ? ErrorBound{true} : given[0];
  if (middle.isPercent) middle.amount = 0.1;
  for (const double factor : {10.0, 1.0, 0.1, 0.01}) {
    // A tenth of 0.05 is to read 0.005. Items with a bound of their own keep it.
    ErrorBound rung = middle;
    rung.amount = parseNumber<double>(fmt::format("{:.14g}", middle.amount * factor)).value_or(0);
    if (rung.amount > 0 && std::isfinite(rung.amount) && std::ranges::count(given, rung) == 0)
      given.push_back(rung);
  }
  return given;
}

std::vector<std::vector<Result>> acrossBounds(const std::vector<Result>& results) {
  std::vector<std::vector<Result>> groups;
  std::map<RowKey, size_t> positions;
  for (const Result& result : results) {
    const auto [position, isNew] = positions.try_emplace(result.conditions().within({}), groups.size());
    if (isNew) groups.emplace_back();
    groups[position->second].push_back(result);
  }
  return groups;
}

std::optional<double> errorOf(const Result& lossy, ErrorMeasure measure) {
  const Distortion& moved = lossy.distortion;
  const double error = measure == ErrorMeasure::Bound  ? lossy.bound.amount
                       : measure == ErrorMeasure::Psnr ? moved.psnrDb().value_or(0)
                       : lossy.bound.isPercent         ? moved.maxShare * 100
                                                       : moved.maxError;
  return error > 0 && std::isfinite(error) ? std::optional(error) : std::nullopt;
}

ErrorSweep::ErrorSweep(const std::vector<Result>& results) {
  const auto first = std::ranges::find_if(results, &RowKey::isLossy);
  if (first == results.end()) return;
  const RowKey conditions = first->conditions();
  std::map<std::string, size_t> positions;
  for (const Result& result : results) {
    if (result.conditions().within(conditions.bound) != conditions || result.spec.isPlainCopy()) continue;
    if (result.isLossy()) lossy.push_back(result);
    if (!result.measured()) continue;
    if (result.isLossy()) {
      const auto [position, isNew] = positions.try_emplace(result.spec.text, series.size());
      if (isNew) series.emplace_back();
      series[position->second].push_back(result);
    } else if (!lossless || result.ratio() > lossless->ratio()) {
      lossless = result;
    }
  }
  for (Series& one : series) std::ranges::sort(one, {}, &RowKey::bound);
}

std::optional<ErrorSweep::Gain> ErrorSweep::gainWithin(const ErrorBound& bound) const {
  std::vector<Result> within = lossy;
  std::erase_if(within, [&](const Result& result) { return result.bound != bound; });
  const Leaders smallest(within, Metric::Ratio);
  if (smallest.all.empty()) return std::nullopt;
  return Gain{smallest.all[0], lossless, smallest.withoutOurs};
}

ErrorBound ErrorSweep::middleBound() const {
  std::set<ErrorBound> bounds;
  for (const Result& result : lossy) {
    if (result.measured()) bounds.insert(result.bound);
  }
  return bounds.empty() ? ErrorBound() : *std::next(bounds.begin(), std::ssize(bounds) / 2);
}

}  // namespace packscope
