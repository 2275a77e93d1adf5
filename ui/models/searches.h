#pragma once

#include <QObject>

#include "core/recommend/search.h"
#include "core/runs/run.h"
#include "ui/models/input.h"

namespace packscope {

class Workbench;

struct FinishedSearch : SearchRecord {
  // `origin` tells where and when it was made.
  FinishedSearch(const SearchRecord& record, const Run& origin)
      : SearchRecord(record), finalists(origin.ofSearch(record)) {}

  StoredRun finalists;  // It holds the search too, so it opens with the same advice once it is saved.
};
using FinishedSearchPtr = std::shared_ptr<const FinishedSearch>;

// Runs the searches for advice, and keeps the last for each dataset, goal and format.
class Searches : public QObject {
  Q_OBJECT

 public:
  explicit Searches(Workbench& workbench);

  // On the workbench's subject, within its bounds. For a file format the subject is first opened, and cut as
  // that format's recipe writes it.
  void start(const Question& question, Seconds budget);

  // These are about the subject, with that goal and format. While a saved run is shown, `find` looks in that.
  FinishedSearchPtr find(const Question& question) const;
  bool isRunning(const Question& question) const;
  std::vector<Row> triedSoFar(const Question& question) const;  // By the search that is running.
  QString failure(const Question& question) const;  // Of the last search, if that left no findings.

  bool isBusy() const { return state_ != State::Idle; }

  // The finished ones on the live datasets that `keys` have, the latest last.
  SearchRecords on(const std::vector<RowKey>& keys) const;
  // One from before the start.
  void adopt(const SearchRecord& search);

 signals:
  void changed();
  void triedMore();

 private:
  enum class State { Idle, Opening, Searching };

  bool isAbout(const SearchRequest& request, const Question& question) const;
  void goOnIfOpened();
  void search();
  void keep(const SearchRecord& search);
  void end(const QString& failure);
  void forget(const DatasetPtr& dataset);
  void takeNewTitles();
  void takeSavedOnes();

  Workbench& workbench_;
  State state_ = State::Idle;
  SearchRequest last_;
  std::map<RowKey, Row> tried_;
  Input opening_;
  QString failure_;
  std::vector<FinishedSearchPtr> done_;
  std::vector<FinishedSearchPtr> saved_;  // Of the saved run that is shown.
};

}  // namespace packscope
