#pragma once

#include "app/tensor/layout.h"
#include "core/results/error_bound.h"
#include "readers/support/pst_container.h"

// Between an original and a frame, a piece at a time.
namespace packscope::pst {

struct Settings {
  uint8_t level = 1;
  bool hasChecksum = true;
  ErrorBound bound;
  Hints hints;
};

Summary compressFrame(InputStream& input, OutputFile& output, const Settings& settings, const Note& note);

// Without an output, it only tests.
Summary restoreFrame(InputStream& input, OutputFile* output);

}  // namespace packscope::pst
