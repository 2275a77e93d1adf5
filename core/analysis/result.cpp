#include "core/analysis/result.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/units.h"

namespace packscope {
namespace {

// Below this, repeated passes let the CPU's caches and branch predictor learn the data.
constexpr uint64_t smallDatasetBytes = 256 * KiB;

std::string noteOn(const Row& row, const Result& result) {
  constexpr double noisySpread = 0.05;
  std::vector<std::string> notes;
  if (!row.problem.empty()) notes.push_back(row.problem);
  if (row.dataset->isSample()) notes.push_back("measured on " + row.dataset->sampleText());
  if (row.isImported) notes.emplace_back("measured by lzbench");
  if (result.measured()) {
    if (row.dataset->measuredBytes < smallDatasetBytes)
      notes.emplace_back("small dataset: it stays in the CPU's caches, so speeds may read too high");
    if (row.samples.empty()) notes.emplace_back("speeds from the survey only");
    if (std::max(result.compressSeconds.spread, result.decompressSeconds.spread) > noisySpread)
      notes.emplace_back("unsteady timing");
  }
  return fmt::format("{}", fmt::join(notes, "; "));
}

void addTo(Result& total, const Result& part) {
  total.originalBytes += part.originalBytes;
  total.compressedBytes += part.compressedBytes;
  total.compressSeconds = total.compressSeconds + part.compressSeconds;
  total.decompressSeconds = total.decompressSeconds + part.decompressSeconds;
  total.samples = std::min(total.samples, part.samples);
  total.peakMemoryBytes = std::max(total.peakMemoryBytes, part.peakMemoryBytes);
  if (total.onLink && part.onLink) {
    total.onLink = {total.onLink->seconds + part.onLink->seconds,
                    total.onLink->rawSeconds + part.onLink->rawSeconds};
  } else {
    total.onLink.reset();
  }
  const bool isWorse =
      part.measured() ? total.status == Status::Ok : total.measured() || total.status == Status::Pending;
  if (!part.note.empty() && (total.note.empty() || (isWorse && !part.measured())))
    total.note = part.dataset + ": " + part.note;
  if (isWorse) total.status = part.status;
}

}  // namespace

std::string Result::key() const { return fmt::format("{}\n{}\n{}", dataset, spec.text, chunkBytes); }

Result resultOf(const Row& row) {
  Result result{
      .dataset = row.dataset->name,
      .spec = row.spec,
      .chunkBytes = row.chunkBytes,
      .status = row.status,
      .originalBytes = row.dataset->measuredBytes,
      .compressedBytes = row.compressedBytes,
      .compressSeconds = row.compressSeconds(),
      .decompressSeconds = row.decompressSeconds(),
      .samples = isMeasured(row.status) ? std::max<size_t>(row.samples.size(), 1) : 0,
      .peakMemoryBytes = row.isImported ? std::nullopt : std::optional(row.peakMemoryBytes),
  };
  result.note = noteOn(row, result);
  return result;
}

std::vector<Result> resultsOf(const std::vector<Row>& rows) {
  std::vector<Result> results;
  results.reserve(rows.size());
  for (const Row& row : rows) results.push_back(resultOf(row));
  return results;
}

std::vector<Result> totals(const std::vector<Result>& results) {
  std::vector<Result> sums;
  std::set<std::string_view> datasets;
  std::map<size_t, size_t> parts;
  std::map<std::pair<std::string, uint64_t>, size_t> positions;
  for (const Result& result : results) {
    const auto [position, isNew] = positions.try_emplace({result.spec.text, result.chunkBytes}, sums.size());
    if (isNew) {
      sums.push_back({.dataset = std::string(totalName),
                      .spec = result.spec,
                      .chunkBytes = result.chunkBytes,
                      .status = Status::Ok,
                      .samples = result.samples,
                      .onLink = LinkTime()});
    }
    addTo(sums[position->second], result);
    datasets.insert(result.dataset);
    ++parts[position->second];
  }
  for (size_t i = 0; i < sums.size(); ++i) {
    if (parts[i] == datasets.size() || !sums[i].measured()) continue;
    sums[i].status = Status::Cancelled;
    sums[i].note = "not measured on every dataset";
  }
  return sums;
}

bool hasSeveralChunkSizes(const std::vector<Result>& results) {
  return std::ranges::count(results, results.empty() ? 0 : results[0].chunkBytes, &Result::chunkBytes) <
         std::ssize(results);
}

std::string chunkText(uint64_t chunkBytes) { return chunkBytes ? formatExactSize(chunkBytes) : "whole"; }

std::vector<std::vector<Result>> byContest(const std::vector<Result>& results) {
  std::vector<std::vector<Result>> groups;
  std::map<std::pair<std::string_view, uint64_t>, size_t> positions;
  for (const Result& result : results) {
    const auto [position, isNew] = positions.try_emplace(result.contest(), groups.size());
    if (isNew) groups.emplace_back();
    groups[position->second].push_back(result);
  }
  return groups;
}

}  // namespace packscope
