#include "core/explain/probes.h"

#include <deque>
#include <numeric>

#include <cmath>
#include "core/datasets/dataset_builder.h"
#include "core/datasets/spreads.h"
#include "core/worker/worker.h"

namespace packscope {
namespace {

std::vector<size_t> fromCoarseToFine(size_t places, size_t width) {
  std::vector<size_t> order(places);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [width](size_t place) {
    return std::pair(-std::countr_zero(place % width | place / width), Dictionaries::lotOf(place));
  });
  return order;
}

// Each piece is a message, after one of just its lead.
class PieceBatch {
 public:
  explicit PieceBatch(const Dataset& source) : source_(source) {}

  void add(const Piece& piece) {
    DatasetItem& item = items_.emplace_back(source_.items[piece.item]);
    if (item.messages == 0 && isFloat(elementOfType(item.type))) {  // The sample passed over it.
      filters::SpreadFinder finder = spreadFinderFor(item);
      finder.take(piece.bytes);
      item.spread = finder.spread();
    }
    item.messages = 0;
    for (const uint64_t steps : {piece.leadSteps, piece.size[0]}) {
      if (steps == 0) continue;
      Dimensions size = piece.size;
      size[0] = steps;
      const uint64_t bytes = piece.bytes.size() / piece.size[0] * steps;
      messages_.push_back({bytes, item.shapeOf(size)});
      bytes_.insert(bytes_.end(), piece.bytes.begin(), piece.bytes.begin() + static_cast<ptrdiff_t>(bytes));
      ++item.messages;
    }
  }
  uint64_t bytes() const { return bytes_.size(); }

  DatasetPtr finish() {
    Dataset dataset = datasetFromMemory(source_.name, bytes_, std::move(messages_));
    dataset.items = std::move(items_);
    return std::make_shared<const Dataset>(std::move(dataset));
  }

 private:
  const Dataset& source_;
  std::vector<uint8_t> bytes_;
  std::vector<Message> messages_;
  std::vector<DatasetItem> items_;
};

std::vector<double> sharesOfPieces(const RowKey& key, Worker& worker, const std::stop_token& stop) {
  const Dataset& pieces = *key.dataset;
  Job job = nextJobOf({key}, false);
  job.isSurvey = false;
  job.contexts = std::min(thisMachine().cores, 4U);
  const Outcome outcome = worker.run(job, pieces, {Seconds(30)}, stop);
  if (outcome.status != Status::Ok)
    throw Error("{} cannot take small parts of it: {}", key.label(), outcome.problem);
  std::vector<double> shares;
  size_t last = 0;
  for (const DatasetItem& piece : pieces.items) {
    const size_t first = std::exchange(last, last + piece.messages);
    const auto added = [&](const auto& list, auto size) {
      return static_cast<double>(list[last - 1].*size) -
             static_cast<double>(piece.messages > 1 ? list[first].*size : 0);
    };
    shares.push_back(std::max(added(outcome.chunks, &ChunkCost::compressedBytes), 0.0) /
                     added(pieces.messages, &Message::bytes));
  }
  return shares;
}

}  // namespace

Shares probe(std::span<const RowKey> keys, size_t places, size_t width,
             const std::function<Piece(size_t, ItemReader&)>& pieceAt, const ProbeLimits& limits) {
  constexpr uint64_t largestBatch = 16 * MiB;
  const Dataset& dataset = *keys[0].dataset;
  const std::vector<size_t> order = fromCoarseToFine(places, width);
  ItemReader reader(*dataset.contents, {.stop = limits.stop});
  std::deque<Worker> workers(keys.size());
  Shares shares(keys.size(), std::vector<double>(places, NAN));
  const Clock::time_point start = Clock::now();
  for (size_t done = 0, wanted = 8; done < places && wanted > 0;) {
    PieceBatch batch(dataset);
    const size_t first = done;
    do {
      batch.add(pieceAt(order[done++], reader));
    } while (done < std::min(first + wanted, places) && batch.bytes() < largestBatch &&
             !limits.time.hasPassed());
    const DatasetPtr pieces = batch.finish();
    for (size_t k = 0; k < keys.size(); ++k) {
      size_t at = first;
      for (const double share : sharesOfPieces(keys[k].with(pieces).inChunksOf(0), workers[k], limits.stop))
        shares[k][order[at++]] = share;
    }
    // The first ones also paid for starting the workers, so the pace is trusted more as it goes.
    const double timesAsMany = limits.time.left() / Seconds(Clock::now() - start);
    wanted = static_cast<size_t>(static_cast<double>(done) * std::min(timesAsMany, 8.0));
  }
  return shares;
}

bool fillFromCoarser(Shares& shares, size_t width) {
  bool hadGaps = false;
  for (std::vector<double>& all : shares) {
    const std::vector<double> measured = all;
    for (size_t place = 0; place < all.size(); ++place) {
      for (size_t mask = ~size_t{1}; std::isnan(all[place]) && mask; mask <<= 1) {
        all[place] = measured[(place / width & mask) * width + (place % width & mask)];
        hadGaps = true;
      }
    }
  }
  return hadGaps;
}

void fitToMean(std::vector<double>& shares, double mean) {
  const auto meanAt = [&](double power) {
    double sum = 0;
    for (const double share : shares) sum += share < 1 ? std::pow(share, power) : share;
    return sum / static_cast<double>(shares.size());
  };
  double low = 0.5;
  for (double high = 2; high - low > 1e-4;) (meanAt((low + high) / 2) > mean ? low : high) = (low + high) / 2;
  const double bent = meanAt(low);
  for (double& share : shares)
    share = bent > 0 ? (share < 1 ? std::pow(share, low) : share) * mean / bent : mean;
}

Piece stretchOf(const Dataset& dataset, size_t index, uint64_t offset, uint64_t bytes, uint64_t leadBytes,
                ItemReader& reader) {
  const FoundItem& item = dataset.contents->items[dataset.items[index].index];
  const Dimensions grid = item.grid();
  Piece piece{index, {}};
  // Bytes without a type may still be numbers, which a filter has to find whole.
  const uint64_t unit = item.gridUnitBytes();
  const uint64_t alignment = item.elementBytes || bytes < 64 ? 1 : 16;
  uint64_t step = unit;
  for (auto side = grid.rbegin(); side + 1 != grid.rend() && step * *side <= bytes; ++side) {
    piece.size.insert(piece.size.begin(), *side);
    step *= *side;
  }
  const uint64_t steps = arrayBytes(grid, unit) / step;
  const uint64_t count = std::clamp<uint64_t>(bytes / step / alignment * alignment, 1, steps);
  // Chunks that were never written are in the grid, but not among the item's bytes.
  const double place =
      static_cast<double>(offset) / static_cast<double>(item.bytes) * static_cast<double>(steps);
  const uint64_t first = std::min(static_cast<uint64_t>(place), steps - count) / alignment * alignment;
  piece.leadSteps = std::min(leadBytes / step / alignment * alignment, first);
  piece.size.insert(piece.size.begin(), piece.leadSteps + count);
  piece.bytes.resize(piece.size[0] * step);
  reader.read(item, (first - piece.leadSteps) * step, piece.bytes);
  return piece;
}

uint64_t bytesForASecond(std::span<const RowKey> keys) {
  constexpr double secondsToCopyAByte = 1 / 100e6;
  double seconds = secondsToCopyAByte;
  for (const RowKey& key : keys) seconds += 1 / key.spec.codec->roughBytesPerSecond(key.spec.level);
  return static_cast<uint64_t>(1 / seconds);
}

}  // namespace packscope
