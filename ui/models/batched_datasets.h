#pragma once

#include <QObject>
#include <map>

#include "ui/models/workbench.h"
#include "ui/support/latest_job.h"

namespace packscope {

// A listed dataset of lines in each size of batch. They are cut beside the GUI thread, and go when it does.
class BatchedDatasets : public QObject {
  Q_OBJECT

 public:
  explicit BatchedDatasets(Workbench& workbench);

  // Empty until they are cut.
  std::vector<DatasetPtr> of(const DatasetPtr& lines) const;
  // Begins to cut them. If it returns false, `arrived` follows.
  bool prepare(const DatasetPtr& lines);

 signals:
  void arrived();

 private:
  struct Batches {
    LatestJob cutting;
    std::vector<DatasetPtr> datasets;
  };

  void forget(const DatasetPtr& lines);

  Workbench& workbench_;
  std::map<RowKey, Batches> batches_;  // By the identity of the listed one.
};

}  // namespace packscope
