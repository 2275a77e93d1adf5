#pragma once

#include "core/rewriting/estimates.h"
#include "core/rewriting/file_plan.h"
#include "core/rewriting/read_times.h"

namespace packscope {

// The choices that are open for one array, and how each measurement narrows them: first the codec, then the
// chunks.
class ArraySearch {
 public:
  // `given` is what the plan says of it, which lacks the times of reads if it comes from a file. Throws a
  // UsageError for a choice that cannot be.
  ArraySearch(const SourceFile& source, SourceArray& array, const FilePlan& asked, ItemPlan given,
              bool needsTimes);

  bool isSettled() const { return isSettled_; }
  bool isLossy() const { return static_cast<bool>(*plan_.bound); }
  SourceArray& array() const { return array_; }

  // Once the spread is known. Without `seeksGain`, what the plan does not allow is not measured.
  void listChoices(bool seeksGain);

  // Each list is empty if there is nothing to find out.
  std::vector<Recoding> codecsToTry() const;
  void chooseCodec(const std::vector<ChunksEstimate>& estimates);
  std::vector<Recoding> chunksToTry() const;
  void chooseChunk(const std::vector<ChunksEstimate>& estimates);

  Recoding chosen() const { return {&array_, codecs_[0], chunks_[0], plan_.errorBound}; }
  double secondsToMeasureAll() const;
  void promise(double bytes, double intervalBytes);

  ItemPlan plan() const { return plan_; }

 private:
  uint64_t hashOfChoices() const;
  void describeStored();
  void listCodecs(bool seeksGain);
  void listChunks(bool seeksGain);
  Prospect prospectOf(const Recoding& recoding, const ChunksEstimate& estimate) const;
  double costOf(double bytes, const ChunksEstimate& times) const;
  bool canBeKept() const;
  void keep();

  const SourceFile& source_;
  SourceArray& array_;
  const FoundItem& found_ = *array_.found;
  const FilePlan& asked_;
  ItemPlan plan_;
  std::vector<Dimensions> reads_ = readsIn(found_, asked_.readShapes);
  bool isSettled_ = false;
  bool isCodecFree_ = false;
  bool isChunkGiven_ = false;
  std::vector<Storable> codecs_;
  std::vector<Dimensions> chunks_;
  std::optional<ChunksEstimate> times_;  // Of the leader.
  double pluginShare_ = 1;               // Of its bytes.
};

}  // namespace packscope
