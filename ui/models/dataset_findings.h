#pragma once

#include <QObject>

#include "core/explain/explanation.h"
#include "ui/support/latest_job.h"

namespace packscope {

// The findings on one dataset. They are looked for beside the GUI thread, first in a sample.
class DatasetFindings : public QObject {
  Q_OBJECT

 public:
  // Turns to that dataset, or takes up again what `pause` left. One with the same items keeps its findings.
  void follow(const DatasetPtr& dataset);
  // Checking a large input takes the cores from whatever is being timed.
  void pause() { job_.cancel(); }

  const DatasetPtr& dataset() const { return dataset_; }
  // Null until there are first findings.
  const std::shared_ptr<const Explanation>& explanation() const { return explanation_; }
  const QString& failure() const { return failure_; }

 signals:
  void changed();

 private:
  void start();
  void take(Explanation explanation);

  DatasetPtr dataset_;
  std::shared_ptr<const Explanation> explanation_;
  QString failure_;
  LatestJob job_;
};

}  // namespace packscope
