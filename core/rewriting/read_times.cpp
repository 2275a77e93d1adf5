#include "core/rewriting/read_times.h"

#include <numeric>

#include "core/base/text.h"
#include "core/datasets/chunk_shapes.h"
#include "core/rewriting/file_plan.h"

namespace packscope {
namespace {

size_t timeAxisOf(const ListedItem& item) {
  const auto isTime = [](const ItemAxis& axis) {
    return lowercase(axis.name).find("time") != std::string::npos ||
           axis.unit.find(" since ") != std::string::npos;
  };
  const auto found = std::ranges::find_if(item.axes, isTime);
  return found == item.axes.end() ? 0 : found - item.axes.begin();
}

// In the mean, over the places where it can start.
double chunksMet(uint64_t length, uint64_t read, uint64_t side) {
  const uint64_t all = (length + side - 1) / side;
  if (read >= length) return static_cast<double>(all);
  return std::min(static_cast<double>(all), 1 + static_cast<double>(read - 1) / static_cast<double>(side));
}

// The lengths that cut a dimension into equal parts, each about half of the one before.
std::vector<uint64_t> sidesFor(uint64_t length, uint64_t factor) {
  std::vector<uint64_t> sides{length};
  for (uint64_t parts = factor; sides.back() > 1; parts *= factor)
    sides.push_back((length + parts - 1) / parts);
  return sides;
}

}  // namespace

std::string parseReadShape(std::string_view text) {
  const std::string word = replaced(lowercase(text), {{" ", ""}, {"-", ""}, {"_", ""}});
  if (word == "maps" || word == "map") return "maps";
  if (word == "series" || word == "timeseries") return "series";
  try {
    return shapeText(parseSides(text));
  } catch (const UsageError&) {
    throw UsageError("'{}' should be maps, series, or the sides of a read, such as 1x181x360", text);
  }
}

std::vector<Dimensions> readsIn(const ListedItem& item, const std::vector<std::string>& shapes) {
  const Dimensions& sides = item.dimensions;
  const size_t time = timeAxisOf(item);
  std::vector<Dimensions> reads;
  for (const std::string& shape : shapes) {
    Dimensions& read = reads.emplace_back(sides.size(), 1);
    if (shape == "series") {
      read[time] = sides[time];
    } else if (shape == "maps") {
      for (size_t i = sides.size(), taken = 0; i-- > 0 && taken < 2;) {
        if (sides.size() > 2 && i == time) continue;
        read[i] = sides[i];
        ++taken;
      }
    } else {
      read = chunkOnGrid(item, {parseSides(shape)});
    }
  }
  return reads;
}

// The constants are those of h5py and of zarr-python, on files in the page cache.
std::vector<double> readSecondsOf(const ListedItem& item, const std::vector<Dimensions>& reads,
                                  const Dimensions& chunk, const ReadingCost& cost) {
  constexpr double secondsPerCall = 120e-6;
  constexpr double secondsToMoveAByte = 1 / 4e9;
  const double secondsPerChunk =
      cost.dialect == Dialect::Zarr2 || cost.dialect == Dialect::Zarr3 ? 100e-6 : 10e-6;
  // Without chunks, a library reads through a buffer of this size.
  const Dimensions cell = chunk.empty() ? joinedCells(item.dimensions, Dimensions(item.dimensions.size(), 1),
                                                      64 * KiB / item.elementBytes)
                                        : chunk;
  const auto bytes = static_cast<double>(arrayBytes(cell, item.elementBytes));
  const double seconds =
      secondsPerChunk + bytes * (cost.secondsPerByte + cost.storedShare * secondsToMoveAByte);
  std::vector<double> all;
  for (const Dimensions& read : reads) {
    double chunks = 1;
    for (size_t i = 0; i < read.size(); ++i) chunks *= chunksMet(item.dimensions[i], read[i], cell[i]);
    all.push_back(secondsPerCall + chunks * seconds);
  }
  return all;
}

std::vector<Dimensions> chunksForReads(const ListedItem& item, const std::vector<Dimensions>& reads,
                                       const ReadingCost& cost) {
  std::vector<std::vector<uint64_t>> sides;
  Dimensions counts;
  constexpr double mostShapes = 20'000;
  for (uint64_t factor = 2;; factor *= 2) {
    sides.clear();
    counts.clear();
    double shapes = 1;
    for (const uint64_t length : item.dimensions) {
      // Of very many dimensions, the first ones are not cut up.
      const bool isFree = factor < 1024 || item.dimensions.size() - sides.size() <= 4;
      counts.push_back(
          sides.emplace_back(isFree ? sidesFor(length, factor) : std::vector<uint64_t>{1}).size());
      shapes *= static_cast<double>(counts.back());
    }
    if (shapes <= mostShapes) break;
  }

  // For each least size: the best for all reads, and for each read when it counts most.
  constexpr std::array leastBytes{64 * KiB, 8 * KiB, 512 * KiB};
  const size_t aims = reads.size() > 1 ? reads.size() + 1 : 1;
  std::vector<std::pair<double, Dimensions>> best(leastBytes.size() * aims, {HUGE_VAL, {}});
  for (uint64_t number = 0; number < arrayBytes(counts, 1); ++number) {
    Dimensions chunk = positionAt(number, counts);
    for (size_t i = 0; i < chunk.size(); ++i) chunk[i] = sides[i][chunk[i]];
    const uint64_t bytes = arrayBytes(chunk, item.elementBytes);
    if (bytes > std::max(usualChunkBytes, item.elementBytes)) continue;
    const std::vector<double> seconds = readSecondsOf(item, reads, chunk, cost);
    const double sum = std::reduce(seconds.begin(), seconds.end());
    for (size_t i = 0; i < best.size(); ++i) {
      const double score = i % aims == 0 ? sum : seconds[i % aims - 1] + sum / 200;
      if (bytes >= std::min(leastBytes[i / aims], item.bytes) && score < best[i].first)
        best[i] = {score, chunk};
    }
  }
  std::vector<Dimensions> chunks;
  for (const auto& [score, chunk] : best) {
    if (!chunk.empty() && std::ranges::count(chunks, chunk) == 0) chunks.push_back(chunk);
  }
  if (chunks.empty()) chunks.push_back(chunkOnGrid(item, Cutting().in(FileFormat::Hdf5, usualChunkBytes)));
  return chunks;
}

}  // namespace packscope
