#include "core/explain/bound_steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace packscope {

constexpr double stepsInAPowerOfTen = 20;

double rounded(double amount, int digits) {
  return parseNumber<double>(fmt::format("{:.{}g}", amount, digits)).value_or(amount);
}

double roundedUp(double amount, int digits) {
  const double nearest = rounded(amount, digits);
  if (nearest >= amount) return nearest;
  return rounded(nearest + std::pow(10, std::floor(std::log10(amount)) + 1 - digits), digits);
}

ErrorBound::Rule ruleFor(const Item& item, double amount) {
  std::string pattern = item.name;
  std::ranges::replace_if(
      pattern,
      [](char letter) { return std::string_view(",;=%+*[]\\ \t\n\r").find(letter) != std::string::npos; },
      '?');
  return {pattern, false, amount};
}

BoundSteps::BoundSteps(ErrorBound given, const DatasetItem& item) : given_(std::move(given)) {
  for (size_t i = 0; i < given_.rules.size(); ++i) {
    if (given_.rules[i].matches(item.name)) rule_ = i;
  }
  if (!rule_ && given_.amount == 0) {
    rule_ = given_.rules.size();
    given_.rules.push_back(ruleFor(item, 0));
  }
  const bool isPercent = rule_ ? given_.rules[*rule_].isPercent : given_.isPercent;
  const double amount = rule_ ? given_.rules[*rule_].amount : given_.amount;
  const auto stepOf = [](long double of) {
    return static_cast<int>(std::lround(stepsInAPowerOfTen * std::log10(of)));
  };
  firstStep_ = stepOf(isPercent ? 10 : item.spread.range() * item.meaning.scale / 10) - last;
  if (amount > 0) nearest_ = std::clamp(stepOf(amount) - firstStep_, 0, last);
}

ErrorBound BoundSteps::at(int step) const {
  ErrorBound bound = given_;
  (rule_ ? bound.rules[*rule_].amount : bound.amount) =
      rounded(std::pow(10, (firstStep_ + step) / stepsInAPowerOfTen), 2);
  return bound;
}

}  // namespace packscope
