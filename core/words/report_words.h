#pragma once

#include "core/analysis/result.h"
#include "core/runs/run.h"

// What a report says to a reader who has never seen Packscope.
namespace packscope {

using Facts = std::vector<std::pair<std::string, std::string>>;  // Each a name and a text.

enum class ReportTopic {
  Explore,
  HeatMap,
  Lossy,
  Evidence,
  ChunkSize,
  Batches,
  Threads,
  Transfer,
  Advice,
  Changes
};

struct Introduction {
  std::string name;
  std::string howToRead;
};
Introduction introductionTo(ReportTopic topic);
constexpr const char* leadToFindings =
    "Why the data compresses as it does, the largest saving first. Savings are of the data as it is stored, "
    "and "
    "add up.";
// Empty if all are drawn.
std::string noteOnDrawn(size_t drawn, size_t all);

// Beside the advice for that goal: "To store it".
std::string headingOf(Goal goal);

// "Compressing model.bin and table.csv"
std::string reportTitleOf(const Run& run);
// "24 configurations on 2 datasets · AMD EPYC 7B13 · 2026-03-01"
std::string bylineOf(const Run& run);

// The rows that failed, with their reasons, and how many speeds are provisional.
std::vector<std::string> cautionsOn(const std::vector<Result>& results);
// A failure's reason may name files, whose folders are the sender's own business.
std::string withoutFolders(const std::string& text);

Facts dataOf(const Run& run);
Facts machineOf(const Run& run);
// With only the parts that these rows need.
Facts methodOf(const std::vector<Row>& rows);
std::string howToRepeat(const Run& run);

}  // namespace packscope
