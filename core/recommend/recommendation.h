#pragma once

#include "core/analysis/steadiness.h"
#include "core/recommend/question.h"
#include "core/transfer/sweep.h"

namespace packscope {

// Whether `lane` could be as good as `best`, given their intervals and the model's own error.
bool isTooCloseToCall(const Lane& lane, const Lane& best);

// The figures that requirements are held against. Raw takes no time and no memory.
Result resultOf(const Lane& lane, const DatasetPtr& dataset);

// What a search measured.
struct Findings {
  DatasetPtr dataset;
  std::vector<Row> rows{};  // The finalists, some also on more threads.
  uint64_t rawChunkBytes = 0;
  size_t screened = 0;
  size_t unreached = 0;       // Those that the time did not allow even an estimate of.
  std::vector<Row> failed{};  // One for each configuration that is ruled out by a failure.
  // How fast the files' own method decodes, and the configuration that stood in for it.
  struct StoredDecoding {
    double secondsPerByte;
    std::optional<Spec> like{};
  };
  std::optional<StoredDecoding> storedDecoding{};

  // It led on the sample, and was too slow to be measured in full.
  struct Untried {
    Spec spec;
    double gain;  // Its share of the cost of the best finalist.
    Seconds budget;
  };
  std::optional<Untried> untried{};

  // What the format's recipe writes with a leader, going by more of the input or by its own byte order.
  struct Confirmed {
    std::string name;
    uint64_t bytes;
    double correction;  // Of what the sample gave.
    bool isOfAll;
  };
  std::vector<Confirmed> confirmed{};

  const Confirmed* confirmationOf(const Lane& lane) const;
  // For the same bytes under another title, or as they are read now.
  Findings with(const DatasetPtr& same) const;
};

struct Range {
  double from = 0;
  double to = 0;  // It may be infinite.
};

// The answer to a question. The "seconds" of a lane are money if the goal is storage.
struct Recommendation {
  // The search looks at links this many times slower and faster, and at as many more and fewer months.
  static constexpr double reachBelow = 4;
  static constexpr double reachAbove = 16;
  static constexpr double modelError = 0.02;

  // Ranks the finalists again, also for other figures than they were sought for.
  Recommendation(Question asked, Findings measured);
  Recommendation(Question asked, Findings measured, Study finalists);

  Question question;
  Findings findings;
  Study study;  // Those that meet the requirements and raw, each at its best chunk size.
  Steadiness steadiness;

  std::vector<size_t> ranking{};     // The best first, which may be raw.
  std::vector<Lane> ruledOut{};      // By the requirements, the cheapest first.
  std::optional<Lane> storedLane{};  // Unless the user's files hold the data raw.
  bool isFineAsStored = false;       // The best would not pay for writing the files again.

  // Where no other finalist is surely better: bytes a second or, for storage, months and reads.
  Range bandwidths{};
  Range months{};
  Range reads{};

  // Not if no codec could be measured, or nothing meets the requirements. Then there is no best.
  bool hasAnswer() const { return !ranking.empty(); }
  const Lane& best() const { return study.lanes[ranking[0]]; }
  const Lane* runnerUp() const { return ranking.size() > 1 ? &study.lanes[ranking[1]] : nullptr; }
  const Lane& asStored() const { return storedLane ? *storedLane : study.raw(); }
  // Of the files, if so much is in no item that they cannot be called fine. Otherwise 0.
  double unmeasuredShare() const;
  double savingOf(const Lane& lane) const { return 1 - lane.seconds.median / asStored().seconds.median; }
  Winner winnerOn(const Route& route) const;

  // The size of the files that the format's recipe writes, if it takes them.
  std::optional<uint64_t> promisedBytesOf(const Lane& lane) const;
  uint64_t fileBytesOf(const Lane& lane) const;  // Then also of the files as they are.

  // Seconds or money, for the volume or else for the measured bytes. For storage, the volume is what the data
  // takes as it is stored now.
  uint64_t costBytes() const;
  double costOf(const Lane& lane) const;
  struct StorageCost {
    double keeping = 0;
    double writing = 0;
    double reading = 0;
  };
  StorageCost storageCostOf(const Lane& lane) const;

 private:
  double volumeScale() const;
  uint64_t writtenBytesOf(const Lane& lane) const;
  void countFraming();
  void rank();
  void findRanges();
  void compareWithStored();
  bool meetsRules(const Lane& lane) const;
};

}  // namespace packscope
