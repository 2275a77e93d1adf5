#pragma once

#include "core/base/options.h"
#include "core/runs/run.h"

namespace packscope {

// Which part of a request is measured, and into which file.
struct SweepOptions {
  std::string jsonPath{};
  bool resumes = false;
  std::optional<Shard> shard{};

  // Throws a UsageError if they do not go together.
  void check() const;
};

Options<SweepOptions> sweepOptions();

}  // namespace packscope
