#pragma once

#include <QObject>
#include <QThreadPool>
#include <QTimer>
#include <set>

#include "core/recommend/search.h"

namespace packscope {

// Runs the engine beside the GUI thread, as a source of the store's rows, and turns its events into signals.
// One run goes at a time, so that refined samples are timed alone.
class Measurer : public QObject {
  Q_OBJECT

 public:
  explicit Measurer(std::shared_ptr<ResultStore> store);
  ~Measurer() override;

  EngineSettings settings{.refineBudget = Seconds(45), .politeSurvey = true};

  // A row from before the start. One that is `settled` is measured further only if the user asks.
  void adopt(const Row& row, bool settled);
  // Has the next measureNew take up the adopted rows where they were left.
  void reopenAdopted();

  // The same for those that a lost connection left.
  void reopenLost();

  // Turns to those of `keys` that no run has finished with, and leaves any others.
  void measureNew(const std::vector<RowKey>& keys);
  // From the next measureNew on, the other rows are timed in pairs with this configuration.
  void setBaseline(const std::optional<Spec>& spec);

  // Takes up the rows that are not ok again or, if all are, measures all afresh.
  void measureUnfinished(const std::vector<RowKey>& keys);
  void measureAfresh(const std::vector<RowKey>& keys);

  // Searches in place of any run, and keeps the finalists' rows. `done` is not called after a stop.
  void search(
      SearchRequest request, std::function<void(const Recommendation&)> done,
      std::function<void(const Row&)> tried = [](const Row&) {});

  // Gives other timed work the machine, in place of any run. `work` runs beside the GUI thread, and what
  // it returns is then called on it, unless it was stopped.
  using OnProgress = std::function<void(const Progress&)>;
  void runAlone(std::function<std::function<void()>(const OnProgress&, const std::stop_token&)> work);

  void stop();
  // Until the next measureNew.
  void pause();
  // The points of a preview stay on the chart, as the first estimates for the dataset that follows it.
  void carryOver(const DatasetPtr& preview, const DatasetPtr& dataset);
  void forget(const DatasetPtr& dataset);
  void forgetCodec(const std::string& name);

  bool isRunning() const { return isMeasuring() || isBusyOtherwise_; }
  bool isMeasuring() const { return !running_.empty(); }
  bool isMeasuring(const RowKey& key) const { return running_.contains(key); }

 signals:
  void rowsChanged();
  void progressed(const packscope::Progress& progress);
  void runningChanged(bool running);
  void freed();
  void finished();  // A run has come to its end by itself.
  void rowFailed(const QString& message);
  void lost(const QString& why);  // Another machine's part of the run has ended early.

 private:
  void start(std::vector<RowKey> keys);
  // What arrives after its run was abandoned is dropped.
  void post(const std::stop_token& stop, std::function<void()> deliver);
  void abandonRun();
  void reopen(const std::vector<RowKey>& keys);
  void forgetRows(const std::vector<RowKey>& keys);

  std::shared_ptr<ResultStore> store_;
  std::set<RowKey> running_;
  std::set<RowKey> settled_;  // A run has ended with them, or was stopped by the user.
  std::optional<Spec> baseline_;
  std::set<RowKey> paired_;  // Settled with that baseline.
  std::vector<RowKey> adopted_;
  std::vector<RowKey> lost_;
  bool isBusyOtherwise_ = false;  // With runAlone's work.
  QTimer news_;  // Gathers changes, since a view that is being worked out holds up the samples.
  std::stop_source stop_;
  QThreadPool thread_;
};

}  // namespace packscope
