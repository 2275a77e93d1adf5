#pragma once

#include "core/rewriting/file_plan.h"
#include "core/rewriting/recoding.h"

namespace packscope {

struct Effort {
  Seconds time{30};  // For the search, at most.
  std::stop_token stop{};
  std::function<void(double fraction, const std::string& what)> onProgress{};  // On the caller's thread.

  void show(double fraction, const std::string& what) const {
    if (onProgress) onProgress(fraction, what);
  }
};

// Advice measures all of a file where it can, and what plug-ins would gain. Before writing, that would only
// delay.
enum class Purpose : uint8_t { Advice, Writing };

// With one item for each of the source's arrays, in their order. Throws a UsageError for a choice that cannot
// be.
FilePlan planFile(SourceFile& source, FilePlan asked, Crew& crew, const Effort& effort, Purpose purpose);

}  // namespace packscope
