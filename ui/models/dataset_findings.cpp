#include "ui/models/dataset_findings.h"

#include <QPointer>

#include "core/base/error.h"
#include "core/runs/repetition.h"

namespace packscope {

void DatasetFindings::follow(const DatasetPtr& dataset) {
  if (dataset != dataset_) {
    const std::optional<ExplainedItems> items = ExplainedItems::of(dataset);
    if (const DatasetPtr before = std::exchange(dataset_, dataset);
        !items || items != ExplainedItems::of(before)) {
      job_.cancel();
      explanation_.reset();
      failure_.clear();
      emit changed();
    }
  }
  if (dataset_ && !job_.isRunning() && failure_.isEmpty() && !(explanation_ && explanation_->isComplete))
    start();
}

void DatasetFindings::start() {
  job_.start(
      [dataset = dataset_, self = QPointer(this)](const std::stop_token& stop) {
        if (dataset->isRemote())
          throw Error("Findings need the data on this machine. Run packscope-cli explain on {}.",
                      dataset->siteName());
        const std::optional<ExplainedItems> items = ExplainedItems::of(withBytesAgain(dataset, stop));
        if (!items) throw Error("Findings need the data, which is no longer as this run measured it.");
        const auto post = [&](const Explanation& early) {
          QMetaObject::invokeMethod(qApp, [=] {
            if (self && self->job_.isRunning() && !stop.stop_requested()) self->take(early);
          });
        };
        return explain(*items, {{.stop = stop}, {}, post});
      },
      [this](Explanation explanation) { take(std::move(explanation)); },
      [this](const QString& message) {
        failure_ = message;
        emit changed();
      });
}

void DatasetFindings::take(Explanation explanation) {
  explanation_ = std::make_shared<const Explanation>(std::move(explanation));
  emit changed();
}

}  // namespace packscope
