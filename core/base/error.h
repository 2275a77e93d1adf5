#pragma once

#include <fmt/format.h>

#include <stdexcept>

namespace packscope {

// A failure whose message is written for the user and names the cause.
struct Error : std::runtime_error {
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The request itself is wrong: a spec, a unit or an option.
struct UsageError : Error {
  using Error::Error;
};

}  // namespace packscope
