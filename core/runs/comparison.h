#pragma once

#include <map>

#include "core/analysis/metric.h"
#include "core/runs/run.h"

namespace packscope {

inline const std::vector<Metric> usuallyCompared{Metric::Ratio, Metric::CompressSpeed,
                                                 Metric::DecompressSpeed};

// One figure, in an earlier and a later run.
struct Change {
  enum class Kind { Same, WithinNoise, Better, Worse, Lost, Absent, TooFewSamples };

  Kind kind;
  double fraction = 0;  // Of the figures as they were measured.
  double gain = 0;      // Above 0 is better. A speed's is at an equal pace of the machine.
  double noise = 0;     // The gain or loss that would still be a tie.
};

// One configuration on one dataset. `before` has figures.
struct Match {
  Result before;
  Result after;
  bool isAbsent = false;   // The later run has no such row.
  bool isOnOneCpu = true;  // Otherwise the change in pace is what the user came to see.

  // A speed gets a verdict only if both rows are ok.
  Change change(Metric metric) const;
  // It was ok, and is now so slow that it no longer got its samples. A gate must not pass for that reason.
  bool hasOutgrownItsBudget(Metric speed) const;
  // The logarithm of how much longer the machine alone would make a codec take, and how far off that may be.
  struct Drift {
    double slowing = 0;
    double error = 0;
  };
  std::optional<Drift> drift(Metric speed) const;
};

// Finds the dataset of the same name, if possible on the same machine, or failing that of the same bytes.
class Counterparts {
 public:
  explicit Counterparts(const std::vector<DatasetPtr>& datasets);
  DatasetPtr of(const Dataset& old) const;  // Null if there is none.

 private:
  std::map<std::string, DatasetPtr> byLabel_;
  std::map<NameAndCutting, DatasetPtr> byName_;
  std::map<std::pair<uint64_t, Cutting>, DatasetPtr> byHash_;
};

// What fails a comparison.
struct Gate {
  double allowed = 0;  // The fraction by which a figure may surely get worse.
  std::vector<Metric> metrics = usuallyCompared;
  bool allowsAbsent = false;
};

// What changed from one run to another.
struct Comparison {
  Comparison(const Run& before, const Run& after);

  bool hasCommonRows() const;
  // memcpy shows the machine and no codec, so it counts for neither of these.
  bool hasCommonCodecs() const;
  size_t countFailures(const Gate& gate) const;
  // Of the machine, in the median over the rows. Above 0 it was faster in the later run.
  double paceChange() const;

  std::vector<Match> matches;  // One for each row that `before` measured.

  // What else differs, or limits the verdicts.
  std::vector<std::pair<DatasetPtr, DatasetPtr>> changedDatasets;
  std::vector<DatasetPtr> tracesWithGaps;
  std::vector<std::pair<CodecPtr, CodecPtr>> changedLibraries;
  std::optional<std::pair<Machine, Machine>> changedCpu;
  bool hasImportedRun;
  size_t rowsNotOk = 0;          // In one of the runs, though both measured them.
  size_t rowsWithOtherBase = 0;  // They do not match.
  size_t newRows = 0;
  // The later run has tried them and measured nothing, whatever the earlier one did.
  std::set<std::string> brokenCodecs;
};

}  // namespace packscope
