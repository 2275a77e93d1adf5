#pragma once

#include "core/results/row.h"
#include "core/transfer/route.h"

namespace packscope {

// What the application does next. Launches wait for nothing, so they are counted into the step after.
struct Step {
  enum class Kind : uint8_t {
    Upload,
    Download,
    Sync,
    Stream,    // Each chunk goes up and through a kernel, and the chunk `count` places on comes back.
    Exchange,  // From one GPU to another, without waiting for it to arrive.
    End,
  };

  Kind kind = Kind::End;
  double applicationSeconds = 0;
  size_t launches = 0;
  size_t firstChunk = 0;
  size_t count = 0;
  double bytes = 0;
  double kernelSeconds = 0;  // For each chunk of a stream.
  double weight = 1;         // In an excerpt, how many steps it stands for.
};

struct Workload {
  std::vector<Step> steps;
  std::vector<double> chunkBytes;
  // Of a very long trace, stretches that stand for all its steps where a question takes many replays.
  std::vector<Step> excerpt{};
  // In a glimpse: which of the dataset's chunks these are, and their share of its bytes.
  std::vector<size_t> chunkNumbers{};
  double shareOfBytes = 1;

  // A volume then goes on at a steady rate. Any other workload is repeated.
  bool isOneUpload() const {
    return !steps.empty() && steps[0].kind == Step::Kind::Upload && steps[0].bytes > 0 &&
           steps[0].count == chunkBytes.size() && steps[0].applicationSeconds == 0;
  }
};

// A trace call by call; anything else as one upload.
Workload workloadOf(const Dataset& dataset, uint64_t chunkBytes);

// The same on a route. Without a GPU it is only the copies and syncs: uploads that follow each other are
// one, it ends on an answer, and a serial one waits for an answer to every upload.
Workload workloadOf(const Dataset& dataset, uint64_t chunkBytes, const Route& route);

// About a hundred weighted steps that stand for all, for a first answer on a long trace.
constexpr size_t callsWorthAGlimpse = 2000;
Workload glimpseOf(const Workload& workload);

// What one codec makes of one chunk. One that does not shrink travels raw, after the attempt.
struct CodedChunk {
  double wireBytes = 0;
  double compressSeconds = 0;
  double decompressSeconds = 0;
};

struct Coding {
  std::vector<CodedChunk> chunks;
  bool isSequential = false;  // It takes one thread, and every chunk travels compressed.
  // A dictionary, which goes first, and how much data that is for.
  double setupBytes = 0;
  double dataBytes = 0;
  // How much longer a chunk takes with 1, 2, 3... threads at work, as far as that was measured.
  std::vector<Timing> slowdowns{{1, 1}};

  bool extrapolatesTo(unsigned threads) const { return !isSequential && threads > slowdowns.size(); }
  // What of the dictionary falls to this data, if it is part of a volume.
  double setupShareOf(uint64_t volumeBytes) const {
    return volumeBytes ? setupBytes * dataBytes / static_cast<double>(volumeBytes) : setupBytes;
  }
};

Coding rawCoding(const Workload& workload);

// Each chunk's measured size and times, the times scaled so that they add up to the row's medians.
Coding codingOf(const Row& row, const Workload& workload);
// Each machine compresses what it sends, and decompresses what it gets.
Coding joinedCoding(const Coding& near, const Coding& far, const Workload& workload);
// `onMore` is the same configuration on more threads, in ascending order. Counts between are interpolated.
std::vector<Timing> slowdownsOf(const Row& row, const std::vector<const Row*>& onMore);

// Throws an Error if it has too many messages.
void checkCanBeSimulated(const Dataset& dataset);
bool canSimulate(const Row& row);

}  // namespace packscope
