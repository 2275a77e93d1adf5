#include "core/rewriting/estimates.h"

#include <numeric>

#include "core/rewriting/pieces.h"

namespace packscope {
namespace {

// What one recoding made of the cells that it took from one brick.
struct BrickTally {
  double elements = 0;
  double bytes = 0;
  double extrapolatedBytes = 0;  // How much of that comes from going beyond cells that were cut short.
  double codedElements = 0;      // With padding and halves, for the times.
  double encodeSeconds = 0;
  double decodeSeconds = 0;
};

// A brick is a box that is read at once. It holds whole chunks of each recoding as far as its size allows.
Dimensions brickFor(const Trial& trial, uint64_t mostBytes) {
  const FoundItem& item = *trial.recodings[0].array->found;
  const Dimensions grid = item.grid();
  const Dimensions grain = grainOf(item);
  Dimensions brick(grid.size(), 1);
  for (size_t i = 0; i < grid.size(); ++i) {
    for (const Recoding& recoding : trial.recodings) brick[i] = std::max(brick[i], recoding.chunk[i]);
    brick[i] = std::min(grid[i], (grain[i] + brick[i] - 1) / brick[i] * brick[i]);
  }
  // A stored chunk is decoded whole anyway, so a smaller brick would save only memory.
  mostBytes = std::max(mostBytes, std::min(arrayBytes(grain, item.elementBytes), 32 * MiB));
  while (arrayBytes(brick, item.elementBytes) > mostBytes) {
    size_t widest = std::ranges::max_element(brick) - brick.begin();
    for (size_t i = 0; i < grid.size(); ++i) {
      if (brick[i] > grain[i] && brick[i] * grain[widest] > brick[widest] * grain[i]) widest = i;
    }
    if (brick[widest] == 1) break;
    brick[widest] =
        brick[widest] > grain[widest] ? std::max(brick[widest] / 2, grain[widest]) : (brick[widest] + 1) / 2;
  }
  return joinedCells(grid, brick, 64 * KiB / item.elementBytes);
}

// What stands for one chunk: all of it, or as much as the brick and the budget allow.
struct StandIn {
  std::vector<Recoding::Padded> cells{};
  double wholeElements = 0;

  double elements() const {
    double sum = 0;
    for (const Recoding::Padded& cell : cells) sum += static_cast<double>(cell.part.count());
    return sum;
  }

  StandIn half() const {
    StandIn shorter = *this;
    shorter.cells.resize((cells.size() + 1) / 2);
    Recoding::Padded& cell = shorter.cells[0];
    const size_t side = std::ranges::find_if(cell.part.size, [](uint64_t length) { return length > 1; }) -
                        cell.part.size.begin();
    if (cells.size() == 1 && side < cell.size.size()) cell.size[side] = cell.part.size[side] /= 2;
    return shorter;
  }
};

// A chunk that reaches beyond the brick, as a long series does, is made up to its size from its neighbours'
// parts.
std::vector<StandIn> standInsFor(const Recoding& recoding, const DataCells& chunks, const Box& brick,
                                 uint64_t mostElements, double& heldElements) {
  const Dimensions grid = recoding.array->found->grid();
  const Dimensions ones(grid.size(), 1);
  const Dimensions within = joinedCells(brick.size, recoding.chunk, 1);
  const Dimensions across = cellsAcross(brick.size, within);
  const uint64_t places = arrayBytes(across, 1);
  const uint64_t length = std::min(arrayBytes(recoding.chunk, 1), 2 * mostElements);
  const uint64_t parts = std::clamp<uint64_t>(length / arrayBytes(within, 1), 1, places);
  const uint64_t wanted = std::clamp<uint64_t>(mostElements / length, 1, places / parts);
  const uint64_t lot = Dictionaries::lotOf(indexAt(brick.start, grid));

  std::vector<StandIn> all;
  for (uint64_t i = 0; i < wanted; ++i) {
    const uint64_t first = i * places / wanted;
    const uint64_t open = (i + 1) * places / wanted - first;
    // Next-door neighbours would repeat each other, and those of other rows would differ too much.
    const uint64_t stride = std::max<uint64_t>(std::min(open, across.back()) / parts, 1);
    const uint64_t start = first + Dictionaries::lotOf(lot + i) % (open - (parts - 1) * stride);
    StandIn one;
    for (uint64_t place = start; place < start + parts * stride; place += stride) {
      const Box held = boxOfCells({positionAt(place, across), ones}, brick.size, within).movedBy(brick.start);
      const Dimensions position = cellsMeeting(held, recoding.chunk).start;
      if (!chunks.contains(position)) continue;
      const Box whole = boxOfCells({position, ones}, grid, recoding.chunk);
      Recoding::Padded cell{
          {held.start, joinedCells(held.size, ones, length)}, recoding.chunk, !one.cells.empty()};
      for (size_t side = 0; side < grid.size(); ++side) {
        cell.part.start[side] += Dictionaries::lotOf(lot - i) % (held.size[side] - cell.part.size[side] + 1);
        if (cell.part.size[side] < whole.size[side]) cell.size[side] = cell.part.size[side];
      }
      one.cells.push_back(cell);
      one.wholeElements = std::max(one.wholeElements, static_cast<double>(whole.count()));
      heldElements += static_cast<double>(held.count() * places) / static_cast<double>(wanted * parts);
    }
    if (!one.cells.empty()) all.push_back(std::move(one));
  }
  return all;
}

// One that is under half of its chunk is also compressed at half its length. The step between the two tells
// what the rest would add, without counting a chunk's start many times.
BrickTally tallyOf(Hand& hand, const Recoding& recoding, const DataCells& chunks, const Box& brick,
                   std::span<const uint8_t> values, uint64_t mostBytes, bool isTimed) {
  const uint64_t unit = recoding.array->item.elementBytes;
  double held = 0;
  const std::vector<StandIn> standIns = standInsFor(recoding, chunks, brick, mostBytes / unit + 1, held);
  if (standIns.empty()) return {};
  const auto isShort = [](const StandIn& one) {
    return 2 * one.elements() < one.wholeElements && one.elements() > 1;
  };
  std::vector<Recoding::Padded> cells;
  for (const StandIn& one : standIns) {
    std::ranges::copy(one.cells, std::back_inserter(cells));
    if (isShort(one)) std::ranges::copy(one.half().cells, std::back_inserter(cells));
  }
  const CodedChunks coded = recoding.encode(hand, brick, values, cells, isTimed);
  BrickTally tally{.encodeSeconds = coded.encodeSeconds, .decodeSeconds = coded.decodeSeconds};
  auto stored = coded.sizes.begin();
  for (const StandIn& one : standIns) {
    const double elements = one.elements();
    const auto measured = static_cast<double>(*stored++ + recoding.storable.bytesPerChunk);
    double bytes = measured;
    tally.codedElements += elements;
    if (isShort(one)) {
      const double half = one.half().elements();
      const double step =
          std::max(measured - static_cast<double>(*stored++ + recoding.storable.bytesPerChunk), 0.0) /
          (elements - half);
      bytes = (measured + step * (one.wholeElements - elements)) * elements / one.wholeElements;
      tally.codedElements += half;
    }
    if (elements < one.wholeElements || one.cells.size() > 1)
      tally.extrapolatedBytes += (one.cells.size() > 1 ? 0.08 : 0.04) * bytes + (measured - bytes);
    tally.elements += elements;
    tally.bytes += bytes;
  }
  // A brick counts by its size, however few of its cells were taken.
  const double weight = held / tally.elements;
  for (double* sum : {&tally.elements, &tally.bytes, &tally.extrapolatedBytes}) *sum *= weight;
  return tally;
}

ChunksEstimate estimateFrom(const std::vector<BrickTally>& tallies, double elements, uint64_t elementBytes) {
  BrickTally sum;
  for (const BrickTally& one : tallies) {
    for (const auto member :
         {&BrickTally::elements, &BrickTally::bytes, &BrickTally::extrapolatedBytes,
          &BrickTally::codedElements, &BrickTally::encodeSeconds, &BrickTally::decodeSeconds})
      sum.*member += one.*member;
  }
  if (const double raw = elements * static_cast<double>(elementBytes); sum.elements == 0)
    return {raw / 2, raw / 2};
  double squares = 0;
  for (const BrickTally& one : tallies)
    squares += std::pow(one.bytes - one.elements * sum.bytes / sum.elements, 2);
  // Three standard errors, widened for few bricks as Student's t is.
  const auto count = static_cast<double>(tallies.size());
  const double chance =
      count < 2 ? sum.bytes / 2 : 3 * (1 + 2 / (count - 1)) * std::sqrt(squares * count / (count - 1));
  const double scale = elements / sum.elements;
  return {sum.bytes * scale, (chance + std::abs(sum.extrapolatedBytes) + 0.02 * sum.bytes) * scale,
          sum.encodeSeconds * elements / sum.codedElements, sum.decodeSeconds * elements / sum.codedElements};
}

struct TrialWork {
  explicit TrialWork(const Trial& trial)
      : bricks(*trial.recodings[0].array->found,
               brickFor(trial, std::clamp(trial.readBytes / 8, 256 * KiB, 32 * MiB))),
        count(std::min({bricks.count(), std::max<uint64_t>(trial.readBytes / bricks.bytesOfCell(), 3),
                        std::clamp<uint64_t>(trial.sampleBytes / (128 * KiB), 3, 128)})),
        tallies(trial.recodings.size()) {
    for (const Recoding& recoding : trial.recodings)
      chunks.emplace_back(*recoding.array->found, recoding.chunk);
  }

  // One at random from each of equal parts. Any first few of them are spread over the array.
  Box brickAt(uint64_t round) const {
    auto stride = static_cast<uint64_t>(static_cast<double>(count) * 0.618) | 1;
    while (std::gcd(stride, count) > 1) ++stride;
    const uint64_t part = round * stride % count;
    const uint64_t first = part * bricks.count() / count;
    return bricks[first + Dictionaries::lotOf(part) % ((part + 1) * bricks.count() / count - first)];
  }

  DataCells bricks;
  uint64_t count;
  std::vector<DataCells> chunks;
  std::vector<std::vector<BrickTally>> tallies;
  double readElements = 0;
  Seconds decoding{};
};

}  // namespace

void estimate(Crew& crew, const SourceFile& source, std::span<Trial> trials, const TimeSlot& time,
              const std::function<void(double)>& onProgress) {
  std::vector<TrialWork> works(trials.begin(), trials.end());
  std::vector<std::pair<uint64_t, size_t>>
      tasks;  // Round after round, so that all lose alike when time is short.
  uint64_t largest = 0;
  for (size_t i = 0; i < works.size(); ++i) {
    for (uint64_t round = 0; round < works[i].count; ++round) tasks.emplace_back(round, i);
    largest = std::max(largest, works[i].bricks.bytesOfCell());
  }
  std::ranges::sort(tasks);
  crew.inOrder(tasks.size(), largest, [&](Hand& hand, uint64_t task) -> std::function<void()> {
    const uint64_t round = tasks[task].first;
    const Trial& trial = trials[tasks[task].second];
    TrialWork& work = works[tasks[task].second];
    const bool isLate = time.hasPassed();
    if (isLate && round > 0) return {};
    const Box brick = work.brickAt(round);
    const Seconds before = hand.readerOf(source.contents).decodingTime();
    const std::span<uint8_t> values = hand.read(source.contents, *trial.recodings[0].array->found, brick);
    const Seconds decoding = hand.readerOf(source.contents).decodingTime() - before;
    std::vector<BrickTally> tallies;
    std::vector<uint8_t> rounded;
    for (size_t i = 0; i < (isLate ? 1 : trial.recodings.size()); ++i) {
      const Recoding& recoding = trial.recodings[i];
      if (recoding.storable.rounds && rounded.empty()) {
        rounded.assign(values.begin(), values.end());
        recoding.round(rounded, hand.spare);
      }
      tallies.push_back(tallyOf(hand, recoding, work.chunks[i], brick,
                                recoding.storable.rounds ? rounded : values, trial.sampleBytes / work.count,
                                trial.isTimed));
    }
    return [&, task, decoding, elements = brick.count(), tallies = std::move(tallies)] {
      work.tallies.resize(std::min(work.tallies.size(), tallies.size()));
      for (size_t i = 0; i < work.tallies.size(); ++i) work.tallies[i].push_back(tallies[i]);
      work.readElements += static_cast<double>(elements);
      work.decoding += decoding;
      onProgress(static_cast<double>(task + 1) / static_cast<double>(tasks.size()));
    };
  });
  for (size_t i = 0; i < works.size(); ++i) {
    for (size_t k = 0; k < works[i].tallies.size(); ++k) {
      const auto elements = static_cast<double>(works[i].chunks[k].elements());
      trials[i]
          .estimates
          .emplace_back(
              estimateFrom(works[i].tallies[k], elements, trials[i].recodings[k].array->item.elementBytes))
          .storedDecodeSeconds = works[i].decoding.count() * elements / works[i].readElements;
    }
  }
}

}  // namespace packscope
