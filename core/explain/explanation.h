#pragma once

#include "core/datasets/dataset.h"
#include "core/explain/finding.h"
#include "core/reading/contents.h"

namespace packscope {

// The items to explain. They are read from their files, and so all of them, whatever a dataset has sampled.
struct ExplainedItems {
  ContentsPtr contents;
  std::vector<size_t> chosen;
  DatasetPtr trace{};  // In place of those two. Each of its copies is then an item.

  // Nothing if its bytes are not on this machine.
  static std::optional<ExplainedItems> of(const DatasetPtr& dataset);
  bool operator==(const ExplainedItems&) const = default;
};

struct Explanation {
  std::vector<FindingGroup> groups{};
  size_t items = 0;
  uint64_t storedBytes = 0;
  bool isOfTrace = false;
  bool isComplete = true;               // Otherwise the time ran out, or the check goes on.
  std::vector<std::string> problems{};  // Each names an item that could not be read.

  uint64_t losslessSavingBytes() const;
};

struct ExplainSettings {
  ReaderLimits limits{};
  TimeSlot time{};  // What is not checked by then rests on its sample.
  // Called within a moment with what samples show, if there is more to check. It may come twice.
  std::function<void(const Explanation&)> onEarly{};
};

// Looks at a sample of each item, and then checks on all of it whatever that suggests. A stop ends it as the
// time does.
Explanation explain(const ExplainedItems& items, const ExplainSettings& settings = {});

}  // namespace packscope
