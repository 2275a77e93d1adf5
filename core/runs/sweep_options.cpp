#include "core/runs/sweep_options.h"

#include "core/base/text.h"
#include "core/os/output_files.h"

namespace packscope {
namespace {

Shard parseShard(const std::string& text) {
  const std::vector<std::string> parts = split(text, '/');
  if (parts.size() != 2) throw UsageError("'{}' is not a shard such as 2/8", text);
  const unsigned count = parseCount(parts[1], mostShards);
  return {parseCount(parts[0], count), count};
}

}  // namespace

void SweepOptions::check() const {
  if (jsonPath == "-") throw UsageError("--json needs a file's name");
  if (resumes && (jsonPath.empty() || isWrittenInPlace(jsonPath)))
    throw UsageError("--resume needs --json with the file to go on from");
}

Options<SweepOptions> sweepOptions() {
  return {option({"--json", "RUN.json", "Save the run, for the window to open"}, &SweepOptions::jsonPath)
              .naming(Option::Writes),
          option({"--resume", "", "Keep the rows that RUN.json has, and measure only what is missing"},
                 &SweepOptions::resumes),
          option({"--shard", "I/N", "Measure the Ith of N fair shares, from 1; merge joins them"},
                 &SweepOptions::shard, parseShard,
                 [](const Shard& shard) { return fmt::format("{}/{}", shard.index, shard.count); })};
}

}  // namespace packscope
