// What is accepted is in range, and a size is read back as it is written.
#include <cmath>

#include "core/analysis/shortlist.h"
#include "core/base/units.h"
#include "tests/fuzz/fuzzing.h"

using namespace packscope;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text = textOf(data, size);
  if (const auto bytes = unlessRefused([&] { return parseSize(text); }))
    require(parseSize(formatExactSize(*bytes)) == *bytes);
  if (const auto time = unlessRefused([&] { return parseDuration(text).count(); }))
    require(*time >= 0 && std::isfinite(*time) && !formatDuration(*time).empty());
  if (const auto rate = unlessRefused([&] { return parseRate(text); }))
    require(*rate >= 1 && std::isfinite(*rate) && !formatBitRate(*rate).empty());
  if (const auto rule = unlessRefused([&] { return parseRequirement(text); })) require(rule->value >= 0);
  return 0;
}
