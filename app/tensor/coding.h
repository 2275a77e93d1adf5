#pragma once

#include <packscope/tensor.h>

#include "app/tensor/base.h"
#include "core/results/error_bound.h"

// Between an original and a frame, a batch of pieces for each thread at a time.
namespace packscope::pst {

struct Settings {
  uint8_t level = 1;
  bool hasChecksum = true;
  unsigned threads = 1;
  ErrorBound bound;
  Hints hints;
};

// `base` may be null. `name` is the input's within its folder.
Summary compressFrame(InputStream& input, OutputFile& output, const Settings& settings, Base* base,
                      const std::filesystem::path& name, const Note& note);

// Without an output, it only tests.
Summary restoreFrame(InputStream& input, OutputFile* output, const Base* base, unsigned threads);

using Context = std::unique_ptr<packscope_tensor_context, void (*)(packscope_tensor_context*)>;

inline Context createContext() {
  Context context(packscope_tensor_create(), packscope_tensor_destroy);
  if (!context) throw std::bad_alloc();
  return context;
}

}  // namespace packscope::pst
