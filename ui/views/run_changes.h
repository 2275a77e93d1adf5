#pragma once

#include "core/base/table.h"
#include "core/runs/comparison.h"
#include "ui/models/run_list.h"
#include "ui/tables/grid_model.h"

namespace packscope {

// One run against each of several others.
struct RunChanges {
  struct Entry {
    size_t step;  // Into `later` and `comparisons`.
    const Match* match;
    QString id;  // Of its points and its row.
  };

  explicit RunChanges(const std::vector<OpenRun>& runs);
  RunChanges(const RunChanges&) = delete;

  QString verdict() const;
  QString warnings() const;
  QString tooltip(const Entry& entry) const;
  Table table() const;

  OpenRun baseline;
  std::vector<OpenRun> later;
  std::vector<Comparison> comparisons;
  std::vector<Entry> entries;
  QStringList captions;  // The baseline's, then those of `later`.
};

Grid changesGrid(const std::shared_ptr<const RunChanges>& changes);

}  // namespace packscope
