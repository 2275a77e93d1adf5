// What every test of the core starts with.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <algorithm>
#include <cmath>
#include <cstring>

#include "tests/support/fixtures.h"

using namespace packscope;
using namespace packscope::test;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

#define EXPECT_REFUSED(statement, words) EXPECT_THAT(failureOf([&] { statement; }), HasSubstr(words))

// If the codec is not built, the test ends as skipped, unless what it goes on to check fails.
inline bool skippedWithout(const std::string& name) {
  const CodecPtr codec = catalog().find(name);
  if (codec && codec->available()) return false;
  [&] { GTEST_SKIP() << name << " is not built"; }();
  return true;
}

inline std::vector<std::string> textsOf(const std::vector<Spec>& specs) {
  std::vector<std::string> texts(specs.size());
  std::ranges::transform(specs, texts.begin(), &Spec::text);
  return texts;
}
