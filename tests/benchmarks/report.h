#pragma once

#include <fmt/format.h>

#include <cstdio>

namespace packscope::test {

// Prints a figure beside its target.
inline void reportAtMost(std::string_view what, double measured, double target, std::string_view unit) {
  fmt::print("{:<58} {:>8.3g} {:<4} target at most {:g}: {}\n", what, measured, unit, target,
             measured <= target ? "met" : "MISSED");
  std::fflush(stdout);
}

inline void reportAtLeast(std::string_view what, double measured, double target, std::string_view unit) {
  fmt::print("{:<58} {:>8.4g} {:<4} target at least {:g}: {}\n", what, measured, unit, target,
             measured >= target ? "met" : "MISSED");
  std::fflush(stdout);
}

}  // namespace packscope::test
