#pragma once

#include <QObject>
#include <QThreadPool>
#include <map>
#include <set>

#include "core/recommend/search.h"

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

  std::vector<Row> knownRows() const;

  // A row from before the start. One that is `settled` is measured further only if the user asks.
  void adopt(const Row& row, bool settled);
  // Has the next measureNew take up the adopted rows where they were left.
  void reopenAdopted();

  // Turns to those of `rows` that no run has finished with, and leaves any others.
  void measureNew(const std::vector<Row>& rows);

  // Takes up the rows that are not ok again or, if all are, measures all afresh.
  void measureUnfinished(const std::vector<Row>& rows);
  void measureAfresh(const std::vector<Row>& rows);

  // Searches in place of any run, and keeps the finalists' rows. `done` is not called after a stop.
  void search(SearchRequest request, std::function<void(const Recommendation&)> done);

  // Gives other timed work the machine, in place of any run. `work` runs beside the GUI thread, and what
  // it returns is then called on it, unless it was stopped.
  using OnProgress = std::function<void(const Progress&)>;
  void runAlone(std::function<std::function<void()>(const OnProgress&, const std::stop_token&)> work);

  void stop();
  void forget(const Dataset* dataset);
  void forgetCodec(const std::string& name);

  bool isRunning() const { return isMeasuring() || lent_; }
  bool isMeasuring() const { return !running_.empty(); }
  bool isMeasuring(const Row& row) const { return running_.contains(keyOf(row)); }

 signals:
  void rowsChanged();
  void progressed(const packscope::Progress& progress);
  void runningChanged(bool running);
  void freed();
  void finished();  // A run has come to its end by itself.
  void rowFailed(const QString& message);

 private:
  using Key = std::tuple<const Dataset*, std::string, uint64_t>;
  struct Entry {
    Row row;
    bool settled = false;  // A run has ended with it, or was stopped by the user.
    bool isAdopted = false;
  };

  static Key keyOf(const Row& row) { return {row.dataset.get(), row.spec.text, row.chunkBytes}; }
  void start(std::vector<Row> rows);
  // What arrives after its run was abandoned is dropped.
  void post(const std::stop_token& stop, std::function<void()> deliver);
  void abandonRun();
  void take(const Row& row);

  std::map<Key, Entry> entries_;
  std::set<Key> running_;
  bool lent_ = false;
  std::stop_source stop_;
  QThreadPool thread_;
};

}  // namespace packscope
