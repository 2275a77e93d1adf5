#pragma once

#include <QObject>
#include <QThreadPool>
#include <map>

#include "core/measuring/engine.h"

namespace packscope {

// Runs the engine beside the GUI thread, turns its events into signals, and keeps every row that it
// has measured. One run goes at a time, so that refined samples are timed alone.
class Measurer : public QObject {
  Q_OBJECT

 public:
  Measurer();
  ~Measurer() override;

  EngineSettings settings{.refineBudget = Seconds(45), .politeSurvey = true};

  // `rows`, with whatever is known of each.
  std::vector<Row> lookUp(std::vector<Row> rows) const;

  // Turns to those of `rows` that no run has finished with, and leaves any others.
  void measureNew(const std::vector<Row>& rows);

  // Takes up the rows that are not ok again or, if all are, measures all afresh.
  void measureUnfinished(const std::vector<Row>& rows);
  void measureAfresh(const std::vector<Row>& rows);

  void stop();
  void forget(const Dataset* dataset);
  void forgetCodec(const std::string& name);

  bool isRunning() const { return !running_.empty(); }

 signals:
  void rowsChanged();
  void progressed(const packscope::Progress& progress);
  void runningChanged(bool running);
  void rowFailed(const QString& message);

 private:
  using Key = std::tuple<const Dataset*, std::string, uint64_t>;
  struct Entry {
    Row row;
    bool settled = false;  // A run has ended with it, or was stopped by the user.
  };

  static Key keyOf(const Row& row) { return {row.dataset.get(), row.spec.text, row.chunkBytes}; }
  void start(std::vector<Row> rows);
  void abandonRun();
  void take(const Row& row);

  std::map<Key, Entry> entries_;
  std::vector<Key> running_;
  std::stop_source stop_;
  QThreadPool thread_;
};

}  // namespace packscope
