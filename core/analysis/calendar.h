#pragma once

#include <optional>
#include <string>

namespace packscope {

// "2020-03-02" or "2020-03-02 06:00", for a time in a unit such as "days since 1850-01-01" or
// "hours since 1850-01-01 12:00, noleap". Nothing for any other unit, or for a date in the Julian calendar.
std::optional<std::string> dateOf(double time, const std::string& unit);

}  // namespace packscope
