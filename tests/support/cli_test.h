#pragma once

#include "tests/support/core_test.h"

// Runs packscope-cli in a folder that holds a file named "text".
class Cli : public testing::Test {
 protected:
  Cli() { scratch.write("text", prose(50'000)); }
  Finished run(const std::string& arguments) const {
    return runCommand("packscope-cli " + arguments, scratch);
  }

  const Scratch scratch;
};

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SKIP_UNDER_A_SANITIZER GTEST_SKIP() << "a sanitizer's shadow memory counts against ulimit -d"
#else
#define SKIP_UNDER_A_SANITIZER
#endif
