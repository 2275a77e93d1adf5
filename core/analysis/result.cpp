#include "core/analysis/result.h"

#include <algorithm>
#include <map>

#include "core/base/units.h"

namespace packscope {
namespace {

template <class KeyOf>
std::vector<std::vector<Result>> groupedBy(const std::vector<Result>& results, KeyOf keyOf) {
  std::vector<std::vector<Result>> groups;
  std::map<RowKey, size_t> positions;
  for (const Result& result : results) {
    const auto [position, isNew] = positions.try_emplace(std::invoke(keyOf, result), groups.size());
    if (isNew) groups.emplace_back();
    groups[position->second].push_back(result);
  }
  return groups;
}

void addTo(Result& total, const Result& part) {
  if (total.paired && part.paired && total.paired->baseline == part.paired->baseline) {
    // The baseline's times add up too.
    for (const auto& [factor, seconds] : {std::pair{&Result::Paired::compress, &Result::compressSeconds},
                                          {&Result::Paired::decompress, &Result::decompressSeconds}}) {
      const auto theirs = [factor = factor, seconds = seconds](const Result& of) {
        return (*of.paired.*factor).at((*of.paired.*factor).median * (of.*seconds).median);
      };
      const Estimate sum = theirs(total) + theirs(part);
      *total.paired.*factor = sum.at(sum.median / ((total.*seconds).median + (part.*seconds).median));
    }
  } else {
    total.paired.reset();
  }
  if (const auto bytes = static_cast<double>(total.compressedBytes + part.compressedBytes); bytes > 0)
    total.sizeInterval = (total.sizeInterval * static_cast<double>(total.compressedBytes) +
                          part.sizeInterval * static_cast<double>(part.compressedBytes)) /
                         bytes;
  total.originalBytes += part.originalBytes;
  total.storedBytes = total.storedBytes && part.storedBytes
                          ? std::optional(*total.storedBytes + *part.storedBytes)
                          : std::nullopt;
  total.containerBytes += part.containerBytes;
  total.compressedBytes += part.compressedBytes;
  total.setup = {total.setup.bytes + part.setup.bytes,
                 total.setup.trainingSeconds + part.setup.trainingSeconds};
  if (part.distortion.maxError > total.distortion.maxError) total.worst = part.worst;
  total.distortion.add(part.distortion);
  total.compressSeconds = total.compressSeconds + part.compressSeconds;
  total.decompressSeconds = total.decompressSeconds + part.decompressSeconds;
  total.samples = std::min(total.samples, part.samples);
  total.peakMemoryBytes = total.peakMemoryBytes && part.peakMemoryBytes
                              ? std::max(total.peakMemoryBytes, part.peakMemoryBytes)
                              : std::nullopt;
  if (total.onLink && part.onLink) {
    total.onLink = {total.onLink->seconds + part.onLink->seconds,
                    total.onLink->rawSeconds + part.onLink->rawSeconds};
  } else {
    total.onLink.reset();
  }
  const bool isWorse = part.measured() ? total.status == Status::Ok || (total.status == Status::Provisional &&
                                                                        part.status == Status::Estimated)
                                       : total.measured() || total.status == Status::Pending;
  if (part.caveats.any() && (!total.caveats.any() || (isWorse && !hasExactSize(part.status))))
    total.caveats = part.caveats;
  if (isWorse) total.status = part.status;
}

}  // namespace

Result resultOf(const Row& row) {
  constexpr uint64_t smallDatasetBytes = 256 * KiB;
  const bool measured = isMeasured(row.status);
  Result result{row.key(),
                row.status,
                row.dataset->measuredBytes,
                row.compressedBytes,
                row.compressSeconds(),
                row.decompressSeconds()};
  result.samples = measured ? std::max<size_t>(row.samples.counted.size(), 1) : 0;
  result.storedBytes = row.dataset->storedBytes;
  result.containerBytes = row.dataset->containerBytes;
  if (!row.isImported && row.status != Status::Estimated) result.peakMemoryBytes = row.peakMemoryBytes;
  if (!row.pairs.counted.empty())
    result.paired = {row.baseline, row.pairs.estimate(&Timing::compress),
                     row.pairs.estimate(&Timing::decompress), row.isPairedWithTwin};
  result.setup = row.setup;
  result.distortion = row.distortion;
  result.worst = row.worst;
  result.sizeInterval = row.sizeInterval;
  result.pace = {
      row.samples.medianClockSeconds(),
      row.samples.medianDisturbance(),
      row.samples.calmCrowding,
      row.samples.medianCopySeconds(),
      {row.sensitivityOf(&Timing::compress).toMemory, row.sensitivityOf(&Timing::decompress).toMemory}};
  result.caveats = {row.dataset, row.problem, row.isImported,
                    measured && row.dataset->measuredBytes < smallDatasetBytes,
                    hasExactSize(row.status) && row.samples.counted.empty()};
  result.caveats.excerptBytes = row.excerptBytes;
  if (measured && row.contextsAtOnce < row.contexts) result.caveats.onlyAtOnce = row.contextsAtOnce;
  return result;
}

std::vector<Result> resultsOf(const std::vector<Row>& rows) {
  std::vector<Result> results;
  results.reserve(rows.size());
  for (const Row& row : rows) results.push_back(resultOf(row));
  return results;
}

void keepPairsWith(const std::string& baseline, std::vector<Result>& results) {
  for (Result& result : results) {
    if (result.paired &&
        (baseline.empty() ? !result.paired->isWithTwin : result.paired->baseline != baseline))
      result.paired.reset();
    if (result.name() == baseline) result.paired = {baseline, {1}, {1}};
  }
}

std::vector<Result> totals(const std::vector<Result>& results) {
  const std::vector<DatasetPtr> datasets = datasetsOf(results);
  const bool isByCutting = distinct(datasets, &Dataset::nameAndSite).size() < datasets.size();
  struct Sum {
    DatasetPtr all;
    size_t datasets = 0;
    std::map<ErrorBound, size_t> reached{};
  };
  std::map<std::pair<Cutting, std::string>, Sum> sumsOf;
  const std::vector<ErrorBound> bounds = distinct(results, &RowKey::bound);
  const auto sumOf = [&](const Dataset& dataset) -> auto& {
    return sumsOf[{isByCutting ? dataset.cutting : Cutting(), dataset.siteName()}];
  };
  for (const DatasetPtr& dataset : datasets) {
    for (const ErrorBound& bound : bounds) sumOf(*dataset).reached[bound] += bound && bound.reaches(*dataset);
    if (sumOf(*dataset).datasets++ > 0) continue;
    Dataset total;
    total.name = "Total";
    if (isByCutting) total.cutting = dataset->cutting;
    if (dataset->site) total.site = {dataset->site->name, dataset->site->machine};
    total.title = total.label();
    total.isTotal = true;
    sumOf(*dataset).all = std::make_shared<const Dataset>(std::move(total));
  }
  std::vector<Result> sums;
  for (const std::vector<Result>& parts :
       groupedBy(results, [&](const RowKey& key) { return key.with(sumOf(*key.dataset).all); })) {
    const auto& [all, count, reached] = sumOf(*parts[0].dataset);
    Result& total = sums.emplace_back(parts[0]);
    total.dataset = all;
    for (size_t i = 1; i < parts.size(); ++i) addTo(total, parts[i]);
    if (parts.size() == count || !total.measured()) continue;
    if (total.bound && parts.size() == reached.at(total.bound)) {
      total.caveats.withoutFloats = count - parts.size();
      continue;
    }
    total.status = Status::Cancelled;
    total.caveats = {.lacksDatasets = true};
  }
  return sums;
}

std::vector<std::vector<Result>> byConditions(const std::vector<Result>& results) {
  return groupedBy(results, &RowKey::conditions);
}

}  // namespace packscope
