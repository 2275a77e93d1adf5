#pragma once

#include <QWidget>

#include "ui/models/workbench.h"

class QComboBox;
class QToolButton;

namespace packscope {

// Which runs are compared: saved ones and those being measured, with each machine as a run of its own.
class RunChoice : public QWidget {
  Q_OBJECT
  // The names that the user chose, a line each. The runs themselves arrive after the layout is restored.
  Q_PROPERTY(QString value MEMBER chosen_)

 public:
  explicit RunChoice(Workbench& workbench);

  bool hasChoice() const { return saved_.size() + hosts_.size() > 1; }
  // The first is the one that the others are compared with.
  std::vector<OpenRun> runs() const;
  QString repeatText() const;  // Of the button that makes them comparable.

 signals:
  void changed();

 private:
  // An index counts the saved runs, and then the hosts.
  bool isLive(int index) const { return index >= std::ssize(saved_) && index < count(); }
  int count() const { return static_cast<int>(saved_.size() + hosts_.size()); }
  std::vector<int> indices() const;
  OpenRun runAt(int index) const;
  std::vector<int> sourceFirst() const;
  int liveTarget() const;
  void listRuns();
  void keepChoice();
  void measureTheSame();

  Workbench& workbench_;
  QComboBox* from_;
  QComboBox* to_;
  QToolButton* repeat_;
  QString chosen_;
  std::vector<OpenRun> saved_;
  std::vector<std::string> hosts_;  // This machine, as "", and then the others.
};

}  // namespace packscope
