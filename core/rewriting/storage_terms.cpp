#include "core/rewriting/storage_terms.h"

#include <regex>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {

static double aboveZero(double amount) {
  if (amount == 0) throw UsageError("keeping data has to cost something, so this cannot be zero");
  return amount;
}

double parseAmount(std::string_view text) {
  constexpr double most = 1e12;
  std::string digits(trimmed(replaced(text, {{"$", ""}, {"€", ""}, {"£", ""}})));
  // Any other comma may be a decimal one.
  if (digits.size() < 20 && std::regex_match(digits, std::regex("[1-9][0-9]{0,2}(,[0-9]{3})+")))
    std::erase(digits, ',');
  const auto amount = parseNumber<double>(digits);
  if (!amount || !(*amount >= 0 && *amount <= most))
    throw UsageError("'{}' should be a number from 0 to {:g}, such as 20 or 0.05", text, most);
  return *amount;
}

double parseMonths(std::string_view text) { return aboveZero(parseAmount(text)); }

double parseStoragePrice(std::string_view text) {
  const size_t slash = text.find('/');
  const double bytes = slash == text.npos
                           ? bytesPerTB
                           : static_cast<double>(parseSize(fmt::format("1{}", text.substr(slash + 1))));
  return aboveZero(parseAmount(text.substr(0, slash))) * (bytesPerTB / bytes);
}

}  // namespace packscope
