#include "core/analysis/calendar.h"

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cmath>
#include <map>

#include "core/base/text.h"

namespace packscope {
namespace {

using Date = std::chrono::year_month_day;

// Of a model's calendar, in which all years are alike. `february` is its length, or 30 if all months have
// that.
Date daysLaterInModel(Date start, int days, int february) {
  const auto lengthOf = [&](unsigned month) {
    constexpr std::array usual{31, 0, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return month == 2 || february == 30 ? february : usual.at(month - 1);
  };
  days += static_cast<int>(unsigned{start.day()}) - 1;
  for (unsigned month = 1; month < unsigned{start.month()}; ++month) days += lengthOf(month);
  const int yearLength = february == 30 ? 360 : 337 + february;
  const int years = days / yearLength - (days % yearLength < 0);
  unsigned month = 1;
  for (days -= years * yearLength; days >= lengthOf(month); ++month) days -= lengthOf(month);
  return (start.year() + std::chrono::years(years)) / static_cast<int>(month) / (days + 1);
}

std::optional<Date> daysLater(Date start, int days, const std::string& calendar) {
  static const std::map<std::string, int> februaries{
      {"noleap", 28}, {"365_day", 28}, {"all_leap", 29}, {"366_day", 29}, {"360_day", 30}};
  if (februaries.contains(calendar)) return daysLaterInModel(start, days, februaries.at(calendar));
  const Date date = std::chrono::sys_days(start) + std::chrono::days(days);
  // The standard calendar is the Julian until 1582.
  const bool isGregorian =
      calendar == "proleptic_gregorian" || (calendar.empty() && int{std::min(start, date).year()} > 1582);
  return isGregorian ? std::optional(date) : std::nullopt;
}

}  // namespace

std::optional<std::string> dateOf(double time, const std::string& unit) {
  static const std::map<std::string, double> secondsOf{
      {"days", 86400},        {"hours", 3600},        {"minutes", 60},      {"seconds", 1},
      {"milliseconds", 1e-3}, {"microseconds", 1e-6}, {"nanoseconds", 1e-9}};
  const std::vector<std::string> parts = split(unit + ',', ',');
  if (unit.find(" -") != unit.npos) return std::nullopt;  // A time zone, or a year before the first.
  std::vector<std::string> words = split(
      replaced(parts[0], {{"UTC", ""}, {"Z", ""}, {"+00:00", ""}, {"T", " "}, {"-", " "}, {":", " "}}), ' ');
  std::erase(words, "");
  std::array<double, 6> start{};  // From the year to the second.
  if (words.size() < 5 || words.size() > 2 + start.size() || !secondsOf.contains(words[0]) ||
      words[1] != "since")
    return std::nullopt;
  for (size_t i = 2; i < words.size(); ++i) {
    start.at(i - 2) = parseNumber<double>(words[i]).value_or(NAN);
    if (!(start.at(i - 2) <= (i == 2 ? 9999 : 60))) return std::nullopt;
  }
  const auto [year, month, day, hour, minute, second] = start;
  const double seconds = std::round(time * secondsOf.at(words[0]) + hour * 3600 + minute * 60 + second);
  const double days = std::floor(seconds / 86400);
  const Date first =
      std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) / static_cast<int>(day);
  const auto date = first.month().ok() && std::abs(days) < 4e6
                        ? daysLater(first, static_cast<int>(days), parts[1])
                        : std::nullopt;
  if (!date) return std::nullopt;
  const auto rest = static_cast<int>(seconds - days * 86400);
  return fmt::format("{:04}-{:02}-{:02}", int{date->year()}, unsigned{date->month()}, unsigned{date->day()}) +
         (rest ? fmt::format(" {:02}:{:02}", rest / 3600, rest / 60 % 60) : "") +
         (rest % 60 ? fmt::format(":{:02}", rest % 60) : "");
}

}  // namespace packscope
