#include <numeric>

#include "core/datasets/dataset_builder.h"
#include "core/explain/cost_map.h"
#include "core/worker/worker.h"

namespace packscope {
namespace {

constexpr uint64_t mostPartsAlong = 256;

// Where each of the items starts when they lie end to end, and where the last ends.
std::vector<uint64_t> startsOf(const Dataset& dataset, std::span<const size_t> items) {
  std::vector<uint64_t> starts{0};
  for (const size_t item : items) starts.push_back(starts.back() + dataset.items[item].bytes);
  return starts;
}

size_t placeAmong(const std::vector<uint64_t>& starts, uint64_t offset) {
  return std::ranges::upper_bound(starts, offset) - starts.begin() - 1;
}

// Visits a row's chunks with the item and the message that each is of.
void forEachChunk(
    const Row& row,
    const std::function<void(size_t item, size_t message, size_t chunk, uint64_t bytes)>& visit) {
  const Dataset& dataset = *row.dataset;
  size_t item = 0;
  size_t chunk = 0;
  uint64_t messagesBefore = 0;
  for (size_t message = 0; message < dataset.messages.size(); ++message) {
    while (item < dataset.items.size() && messagesBefore + dataset.items[item].messages <= message)
      messagesBefore += dataset.items[item++].messages;
    for (uint64_t left = dataset.messages[message].bytes; left > 0;) {
      const uint64_t bytes = row.chunkBytes ? std::min(left, row.chunkBytes) : left;
      visit(item, message, chunk++, bytes);
      left -= bytes;
    }
  }
}

bool canBeStreamed(const RowKey& key) {
  Steps steps = key.spec.steps;
  steps.isStream = true;
  return !key.isLossy() && steps.filter.empty() && steps.whyNotFor(*key.spec.codec).empty();
}

}  // namespace

std::vector<double> sharesOfItems(const Row& row) {
  const std::vector<DatasetItem>& items = row.dataset->items;
  std::vector<double> shares(items.size());
  if (row.chunks && !items.empty()) {
    forEachChunk(row, [&](size_t item, size_t /*message*/, size_t chunk, uint64_t /*bytes*/) {
      shares.at(item) += static_cast<double>(row.chunks->at(chunk).compressedBytes) /
                         static_cast<double>(items[item].measuredBytes);
    });
  }
  std::ranges::replace(shares, 0.0, NAN);
  return shares;
}

bool probeItems(std::span<const RowKey> keys, std::span<const size_t> items, Shares& into,
                const ProbeLimits& limits) {
  constexpr uint64_t mostProbed = 1000;
  const Dataset& dataset = *keys[0].dataset;
  std::vector<size_t> chosen(items.begin(), items.end());
  if (items.size() > mostProbed) {
    const std::vector<uint64_t> starts = startsOf(dataset, items);
    chosen.clear();
    for (uint64_t i = 0; i < mostProbed; ++i)
      chosen.push_back(items[placeAmong(starts, starts.back() / mostProbed * i)]);
    chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  }
  const uint64_t bytes = std::clamp<uint64_t>(bytesForASecond(keys) / 2 / chosen.size(), 8 * KiB, 256 * KiB);
  const auto middleOf = [&](size_t place, ItemReader& reader) {
    const uint64_t all = dataset.items[chosen[place]].bytes;
    return stretchOf(dataset, chosen[place], (all - std::min(all, bytes)) / 2, bytes, 0, reader);
  };
  const Shares probed = probe(keys, chosen.size(), chosen.size(), middleOf, limits);
  for (size_t key = 0; key < keys.size(); ++key) {
    for (size_t i = 0; i < chosen.size(); ++i) {
      if (!std::isnan(probed[key][i])) into[key][chosen[i]] = probed[key][i];
    }
  }
  return std::ranges::none_of(probed[0], [](double share) { return std::isnan(share); });
}

bool CostsAlong::goesByMessages(const RowKey& key) {
  const Dataset& dataset = *key.dataset;
  return !dataset.contents || !dataset.hasBytes() || key.spec.steps.spansMessages() || key.chunkBytes ||
         dataset.cutting.linesPerMessage;
}

CostsAlong::CostsAlong(std::span<const Row> rows, std::span<const size_t> items)
    : method(Method::Messages), shares(rows.size()) {
  const Dataset& dataset = *rows[0].dataset;
  const std::vector<uint64_t> starts = startsOf(dataset, items);
  bytes = items.empty() ? dataset.totalBytes : starts.back();
  std::vector<double> rawBytes;
  double at = 0;
  forEachChunk(rows[0], [&](size_t item, size_t message, size_t chunk, uint64_t raw) {
    // A sample is spread over the data, and so is what it tells.
    auto stands = static_cast<double>(raw);
    if (items.empty()) {
      stands *= static_cast<double>(dataset.totalBytes) / static_cast<double>(dataset.measuredBytes);
    } else {
      const auto found = std::ranges::lower_bound(items, item);
      if (found == items.end() || *found != item) return;
      stands *= static_cast<double>(dataset.items[item].bytes) /
                static_cast<double>(dataset.items[item].measuredBytes);
      at = std::max(at, static_cast<double>(starts[found - items.begin()]));
    }
    const auto offset = static_cast<uint64_t>(std::llround(at));
    if (parts.empty() || offset - parts.back().offset >= bytes / (4 * mostPartsAlong)) {
      parts.push_back({offset, 0, items.empty() ? message : item});
      rawBytes.push_back(0);
      for (std::vector<double>& ofRow : shares) ofRow.push_back(0);
    }
    parts.back().bytes = std::llround(at += stands) - parts.back().offset;
    rawBytes.back() += static_cast<double>(raw);
    for (size_t r = 0; r < rows.size(); ++r)
      shares[r].back() += static_cast<double>(rows[r].chunks->at(chunk).compressedBytes);
  });
  for (std::vector<double>& ofRow : shares)
    std::ranges::transform(ofRow, rawBytes, ofRow.begin(), std::divides());
}

CostsAlong::CostsAlong(std::span<const RowKey> keys, std::span<const size_t> items, const ProbeLimits& limits)
    : method(Method::Probes) {
  const Dataset& dataset = *keys[0].dataset;
  const std::vector<uint64_t> starts = startsOf(dataset, items);
  bytes = starts.back();
  const uint64_t budget = bytesForASecond(keys);
  const bool streams = items.size() == 1 && bytes >= 256 * KiB && bytes <= budget &&
                       dataset.messages.size() == dataset.items.size() &&
                       std::ranges::all_of(keys, canBeStreamed);
  // Each flush of a stream costs a new table, which would weigh on short parts.
  const uint64_t count = std::clamp<uint64_t>(bytes / (streams ? 16 * KiB : 2 * KiB), 1, mostPartsAlong);
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t offset = bytes / count * i;
    parts.push_back(
        {offset, i + 1 < count ? bytes / count : bytes - offset, items[placeAmong(starts, offset)]});
  }
  if (streams) {
    stream(keys, items[0], limits);
    return;
  }
  probedBytes = std::min(bytes / count, 16 * KiB);
  leadBytes = std::clamp(budget / count / 4, 4 * KiB, 256 * KiB);
  const auto pieceAt = [&](size_t place, ItemReader& reader) {
    const uint64_t middle = parts[place].offset + parts[place].bytes / 2;
    const size_t item = placeAmong(starts, middle);
    parts[place].source = items[item];
    const uint64_t within = middle - starts[item];
    return stretchOf(dataset, items[item], within - std::min(within, probedBytes / 2), probedBytes, leadBytes,
                     reader);
  };
  shares = probe(keys, count, count, pieceAt, limits);
  isCoarse = fillFromCoarser(shares, count);
}

// A stream that is flushed after each part tells its cost with all that the codec remembers.
void CostsAlong::stream(std::span<const RowKey> keys, size_t item, const ProbeLimits& limits) {
  method = Method::Stream;
  const Dataset& dataset = *keys[0].dataset;
  const FoundItem& found = dataset.contents->items[dataset.items[item].index];
  DatasetBuilder builder(bytes);
  ItemReader reader(*dataset.contents, {.stop = limits.stop});
  for (const Box& box : found.writtenBoxes())
    reader.read(found, box, builder.append(box.count() * found.gridUnitBytes()));
  std::vector<Message> messages;
  for (const Part& part : parts) messages.push_back({part.bytes});
  const auto all = std::make_shared<const Dataset>(builder.finish(std::move(messages), bytes));
  for (const RowKey& key : keys) {
    Job job = nextJobOf({key.with(all)}, false);
    job.isSurvey = false;
    job.coder.steps.isStream = true;
    const Outcome outcome = Worker().run(job, *all, {}, limits.stop);
    if (outcome.status != Status::Ok) throw Error("{} failed: {}", key.label(), outcome.problem);
    shares.emplace_back();
    for (size_t i = 0; i < parts.size(); ++i)
      shares.back().push_back(static_cast<double>(outcome.chunks[i].compressedBytes) /
                              static_cast<double>(parts[i].bytes));
  }
}

double CostsAlong::meanShare(size_t row) const {
  double compressed = 0;
  double raw = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    compressed += shares[row][i] * static_cast<double>(parts[i].bytes);
    raw += static_cast<double>(parts[i].bytes);
  }
  return compressed / raw;
}

}  // namespace packscope
