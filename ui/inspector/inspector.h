#pragma once

#include <QFrame>

#include "ui/support/throttle.h"
#include "ui/views/view.h"

class QLabel;
class QPushButton;

namespace packscope {

class FactTable;
class WinnerList;

// Beside every view: the winners, the selected point's figures and what they mean, and Use this. With two
// points, a comparison.
class Inspector : public QFrame {
  Q_OBJECT

 public:
  Inspector(Picks& picks, QAction* use);

  // Of more than two, it shows the last.
  void inspect(Choices choices, const ViewResult& view, const Route& route);

 signals:
  void errorWanted(const packscope::RowKey& lossy);

 private:
  struct Name {
    QWidget* row;
    QLabel* marker;
    QLabel* label;
  };
  static Name makeName(const QString& name);
  void showNames();
  void workOutMeaning();

  Choices choices_;
  ResultsPtr results_;
  Route route_;
  WinnerList* winners_;
  std::array<Name, 2> names_;
  QLabel* comparison_;
  FactTable* figures_;
  FactTable* meaning_;
  QLabel* note_;
  QLabel* hint_;
  QPushButton* showError_;
  QPushButton* use_;
  Throttle simulator_{this, [this] { workOutMeaning(); }};
};

}  // namespace packscope
