#pragma once

#include "ui/models/workbench.h"
#include "ui/views/advice.h"

namespace packscope {

// Runs the Advice view's searches, and keeps the last for each dataset, goal and format.
class Searches : public QObject {
  Q_OBJECT

 public:
  explicit Searches(Workbench& workbench);

  // On the workbench's subject, within its bounds. For a file format the subject is first opened, and cut as
  // that format's recipe writes it.
  void start(const Question& question, Seconds budget);

  // These are about the subject, with that goal and format.
  FinishedSearchPtr find(const Question& question) const;
  bool isRunning(const Question& question) const;
  QString failure(const Question& question) const;  // Of the last search, if that left no findings.

  bool isBusy() const { return state_ != State::Idle; }

 signals:
  void changed();

 private:
  enum class State { Idle, Opening, Searching };

  bool isAbout(const SearchRequest& request, const Question& question) const;
  void goOnIfOpened();
  void search();
  void keep(SearchRequest request, Findings findings);
  void end(const QString& failure);
  void forget(const DatasetPtr& dataset);
  void takeNewTitle();

  Workbench& workbench_;
  State state_ = State::Idle;
  SearchRequest last_;
  Input opening_;
  QString failure_;
  std::vector<FinishedSearchPtr> done_;
};

}  // namespace packscope
