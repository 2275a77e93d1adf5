#pragma once

#include <optional>

#include "core/results/row.h"

namespace packscope {

// From the transfer model.
struct LinkTime {
  Estimate seconds;
  double rawSeconds = 0;

  bool beatsRaw() const { return isSurelyLess(seconds, {rawSeconds}); }
};

// The figures of one row, or of one configuration over several datasets.
struct Result : RowKey {
  Status status = Status::Pending;
  uint64_t originalBytes = 0;
  uint64_t compressedBytes = 0;
  Estimate compressSeconds{};
  Estimate decompressSeconds{};
  size_t samples = 0;
  std::optional<uint64_t> peakMemoryBytes{};
  std::optional<uint64_t> storedBytes{};  // In the user's files.
  uint64_t containerBytes = 0;
  std::optional<LinkTime> onLink{};

  SetupCost setup{};
  Distortion distortion{};
  ErrorPlace worst{};
  double sizeInterval = 0;  // Of an estimate.

  // Its speeds over a baseline's, from pairs of samples.
  struct Paired {
    std::string baseline;
    Estimate compress;
    Estimate decompress;
    bool isWithTwin = false;
  };
  std::optional<Paired> paired{};

  // How the machine was doing during the counted samples; 0 where that is not known.
  struct MachinePace {
    double clockSeconds = 0;
    double disturbance = 0;
    double calmCrowding = 0;
    double copySeconds = 0;
    Timing toMemory{};  // How much each direction feels that, from 0 to 1.
  } pace{};

  // What a reader should know. In a total they are about one of its datasets.
  struct Caveats {
    DatasetPtr dataset{};
    std::string problem{};
    bool isImported = false;
    bool isSmall = false;  // Repeated passes let the CPU's caches and branch predictor learn the data.
    bool isSurveyOnly = false;
    bool lacksDatasets = false;
    unsigned onlyAtOnce = 0;   // If not all of its contexts were at work.
    size_t withoutFloats = 0;  // The datasets that a lossy total leaves out.

    uint64_t excerptBytes = 0;  // That an estimate rests on.

    bool any() const {
      return !problem.empty() || isImported || isSmall || isSurveyOnly || onlyAtOnce || excerptBytes ||
             (dataset && (dataset->isSample() || !dataset->notRecorded.empty()));
    }
  } caveats{};

  // Of ratio and that speed, where a table asks.
  bool isOnCompressFrontier = false;
  bool isOnDecompressFrontier = false;

  bool measured() const { return isMeasured(status); }
  double ratio() const { return static_cast<double>(originalBytes) / static_cast<double>(compressedBytes); }
  // A codec that gives up on the data is fast for the same reason as memcpy.
  bool shrinks() const { return measured() && ratio() >= 1.01; }
};

Result resultOf(const Row& row);
std::vector<Result> resultsOf(const std::vector<Row>& rows);

// Drops the pairs with any other configuration, and gives this one a factor of 1. With none named, those
// of another build with the system's stay.
void keepPairsWith(const std::string& baseline, std::vector<Result>& results);

// For each configuration, total bytes over total time. It has figures only once every dataset has. Where an
// input is measured in several cuttings, each has its own total. So has each machine, and each bound over the
// datasets with floats.
std::vector<Result> totals(const std::vector<Result>& results);

// The results under each of the conditions, in the order of their first appearance.
std::vector<std::vector<Result>> byConditions(const std::vector<Result>& results);

}  // namespace packscope
