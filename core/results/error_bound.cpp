#include "core/results/error_bound.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {

ErrorBound ErrorBound::parse(std::string_view text) {
  std::string_view digits = trimmed(text);
  const bool isPercent = digits.ends_with('%');
  if (isPercent) digits = trimmed(digits.substr(0, digits.size() - 1));
  const std::optional<double> amount = parseNumber<double>(digits);
  if (!amount || !std::isfinite(*amount))
    throw UsageError("'{}' is not an error bound such as 0.01, or 0.1% of the range", text);
  if (*amount <= 0) throw UsageError("an error bound has to be above 0, and {} is not", trimmed(text));
  if (isPercent && *amount >= 100)
    throw UsageError("an error of {} of the range would leave nothing of the data", trimmed(text));
  return {isPercent, *amount};
}

std::string ErrorBound::text() const {
  return *this ? fmt::format("{}{}", amount, isPercent ? "%" : "") : "";
}

double ErrorBound::forRange(long double range) const {
  if (!isPercent) return amount;
  const long double exact = range * amount / 100;
  const auto nearest = static_cast<double>(std::min<long double>(exact, DBL_MAX));
  return nearest > exact ? std::nextafter(nearest, 0.0) : nearest;
}

void Distortion::add(const Distortion& other) {
  maxError = std::max(maxError, other.maxError);
  maxShare = std::max(maxShare, other.maxShare);
  squaredShares += other.squaredShares;
  values += other.values;
}

std::optional<double> Distortion::psnrDb() const {
  if (maxError == 0) return HUGE_VAL;
  if (values == 0) return std::nullopt;
  return -10 * std::log10(squaredShares / static_cast<double>(values));
}

}  // namespace packscope
